"""Fuses depth frames with Open3D's scalable TSDF. Prints the mesh and the CPU time, which leaves out reading the files."""
import json
import sys
import time

import numpy as np
import open3d as o3d

job = json.load(sys.stdin)
lens = job["lens"]


def read(frame, stride):
    """Every `stride`th pixel of a frame, with the lens that goes with those."""
    first = stride // 2
    depth = np.ascontiguousarray(np.asarray(o3d.io.read_image(frame["path"]))[first::stride, first::stride])
    height, width = depth.shape
    black = o3d.geometry.Image(np.zeros((height, width, 3), np.uint8))
    image = o3d.geometry.RGBDImage.create_from_color_and_depth(
        black, o3d.geometry.Image(depth), depth_trunc=10, convert_rgb_to_intensity=False
    )
    focal, centre = (lens["fx"], lens["fy"]), (lens["cx"] - first, lens["cy"] - first)
    return image, o3d.camera.PinholeCameraIntrinsic(width, height, *(value / stride for value in focal + centre))


images = [read(frame, stride) for frame, stride in zip(job["frames"], job["strides"])]

times = []
for _ in range(job["repeats"]):
    start = time.process_time()
    volume = o3d.pipelines.integration.ScalableTSDFVolume(
        job["voxelM"], 3 * job["voxelM"], o3d.pipelines.integration.TSDFVolumeColorType.NoColor
    )
    for (image, intrinsics), frame in zip(images, job["frames"]):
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
