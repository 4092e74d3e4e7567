"""OpenCV's DIS flow on pairs of depth frames, at each preset. It takes 8 bits, so depth is scaled over the bodies' range."""
import base64
import json
import sys
import time

import cv2
import numpy as np

cv2.setNumThreads(1)
job = json.load(sys.stdin)
presets = {"fast": cv2.DISOPTICAL_FLOW_PRESET_FAST, "medium": cv2.DISOPTICAL_FLOW_PRESET_MEDIUM}
result = {}
solvers = {name: cv2.DISOpticalFlow_create(preset) for name, preset in presets.items()}
for pair in job["pairs"]:
    frames = [np.frombuffer(base64.b64decode(text), np.uint16).reshape(job["height"], job["width"]) for text in pair["frames"]]
    on_bodies = frames[0].ravel()[pair["pixels"]].astype(float)
    near, far = on_bodies.min() - 100, on_bodies.max() + 200
    plain = [np.clip((frame - near) / (far - near) * 255, 0, 255) for frame in frames]
    for fill, images in {"raw": plain, "holes as far": [np.where(f == 0, 255, p) for f, p in zip(frames, plain)]}.items():
        for name, solver in solvers.items():
            first, second = [image.astype(np.uint8) for image in images]
            start = time.perf_counter()
            flow = solver.calc(first, second, None)
            entry = result.setdefault(f"{name}, {fill}", {"flows": [], "timesMs": []})
            entry["timesMs"].append(1000 * (time.perf_counter() - start))
            entry["flows"].extend(flow.reshape(-1, 2)[pair["pixels"]].tolist())
json.dump(result, sys.stdout)
