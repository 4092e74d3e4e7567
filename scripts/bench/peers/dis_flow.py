"""OpenCV's DIS flow on pairs of depth frames, at each preset. It takes 8 bits, so depth is scaled over the bodies' range."""
import base64
import json
import sys

import cv2
import numpy as np

cv2.setNumThreads(1)
job = json.load(sys.stdin)
presets = {"fast": cv2.DISOPTICAL_FLOW_PRESET_FAST, "medium": cv2.DISOPTICAL_FLOW_PRESET_MEDIUM}
result = {}
for pair in job["pairs"]:
    frames = [np.frombuffer(base64.b64decode(text), np.uint16).reshape(job["height"], job["width"]) for text in pair["frames"]]
    on_bodies = frames[0].ravel()[pair["pixels"]].astype(float)
    near, far = on_bodies.min() - 100, on_bodies.max() + 200
    plain = [np.clip((frame - near) / (far - near) * 255, 0, 255) for frame in frames]
    for fill, images in {"raw": plain, "holes as far": [np.where(f == 0, 255, p) for f, p in zip(frames, plain)]}.items():
        for name, preset in presets.items():
            flow = cv2.DISOpticalFlow_create(preset).calc(*[image.astype(np.uint8) for image in images], None)
            result.setdefault(f"{name}, {fill}", []).extend(flow.reshape(-1, 2)[pair["pixels"]].tolist())
json.dump(result, sys.stdout)
