"""Takes a number of planes out of a cloud by repeating Open3D's segment_plane. Prints the CPU time."""
import json
import sys
import time

import numpy as np
import open3d as o3d

job = json.load(sys.stdin)
cloud = o3d.geometry.PointCloud(o3d.utility.Vector3dVector(np.reshape(job["points"], (-1, 3))))

start = time.process_time()
for _ in range(job["planes"]):
    if len(cloud.points) < 3:
        break
    _, inliers = cloud.segment_plane(job["bandM"], 3, 1000)
    cloud = cloud.select_by_index(inliers, invert=True)

json.dump({"cpuMs": 1000 * (time.process_time() - start)}, sys.stdout)
