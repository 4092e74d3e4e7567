"""Fuses depth frames with Open3D's scalable TSDF. Prints the mesh and the CPU time, which leaves out reading the files."""
import json
import sys
import time

import numpy as np
import open3d as o3d

job = json.load(sys.stdin)
lens = job["lens"]
intrinsics = o3d.camera.PinholeCameraIntrinsic(*(lens[key] for key in ("width", "height", "fx", "fy", "cx", "cy")))
black = o3d.geometry.Image(np.zeros((lens["height"], lens["width"], 3), np.uint8))
images = [
    o3d.geometry.RGBDImage.create_from_color_and_depth(
        black, o3d.io.read_image(frame["path"]), depth_trunc=10, convert_rgb_to_intensity=False
    )
    for frame in job["frames"]
]

times = []
for _ in range(job["repeats"]):
    start = time.process_time()
    volume = o3d.pipelines.integration.ScalableTSDFVolume(
        job["voxelM"], 3 * job["voxelM"], o3d.pipelines.integration.TSDFVolumeColorType.NoColor
    )
    for image, frame in zip(images, job["frames"]):
        volume.integrate(image, intrinsics, np.linalg.inv(np.reshape(frame["worldFromSensor"], (4, 4))))
    mesh = volume.extract_triangle_mesh()
    times.append(1000 * (time.process_time() - start))

json.dump(
    {
        "timesMs": times,
        "positions": np.asarray(mesh.vertices).ravel().tolist(),
        "indices": np.asarray(mesh.triangles).ravel().tolist(),
    },
    sys.stdout,
)
