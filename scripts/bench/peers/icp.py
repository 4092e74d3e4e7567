"""Runs Open3D's point-to-plane ICP on pairs of depth frames, and scores its result and ours alike."""

import json
import sys
import time

import numpy as np
import open3d as o3d

registration = o3d.pipelines.registration
SEARCH_M = 0.1


def cloud(image, lens, stride):
    intrinsic = o3d.camera.PinholeCameraIntrinsic(*(lens[key] for key in ("width", "height", "fx", "fy", "cx", "cy")))
    return o3d.geometry.PointCloud.create_from_depth_image(image, intrinsic, depth_trunc=60, stride=stride)


def matrix(rigid):
    result = np.eye(4)
    result[:3, :3] = np.reshape(rigid["rotation"], (3, 3))
    result[:3, 3] = rigid["translation"]
    return result


def compare(pair, lens, stride, fit_m):
    images = [o3d.io.read_image(path) for path in pair["paths"]]
    began = time.perf_counter()
    target, source = (cloud(image, lens, stride) for image in images)
    target.estimate_normals(o3d.geometry.KDTreeSearchParamKNN(25))
    estimator = registration.TransformationEstimationPointToPlane()
    theirs = registration.registration_icp(source, target, SEARCH_M, matrix(pair["start"]), estimator).transformation
    ms = 1000 * (time.perf_counter() - began)

    dense = cloud(images[0], lens, 1)

    def fit(transform):
        score = registration.evaluate_registration(source, dense, fit_m, transform)
        return {"fitness": score.fitness, "rmse": score.inlier_rmse}

    return {"ours": fit(matrix(pair["ours"])), "theirs": fit(theirs), "ms": ms}


job = json.load(sys.stdin)
print(json.dumps([compare(pair, job["lens"], job["stride"], job["fitM"]) for pair in job["pairs"]]))
