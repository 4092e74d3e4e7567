"""Takes a number of planes out of a cloud by repeating Open3D's segment_plane. Prints the CPU times and the planes."""
import json
import sys
import time

import numpy as np
import open3d as o3d

job = json.load(sys.stdin)
whole = o3d.geometry.PointCloud(o3d.utility.Vector3dVector(np.reshape(job["points"], (-1, 3))))

times = []
for _ in range(job["repeats"]):
    cloud, planes = whole, []
    start = time.process_time()
    while len(planes) < job["planes"] and len(cloud.points) >= 3:
        plane, inliers = cloud.segment_plane(job["bandM"], 3, 1000)
        planes.append({"normal": plane[:3].tolist(), "offset": -plane[3]})
        cloud = cloud.select_by_index(inliers, invert=True)
    times.append(1000 * (time.process_time() - start))

json.dump({"timesMs": times, "planes": planes}, sys.stdout)
