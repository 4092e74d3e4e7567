"""How long OpenCV takes only to read some images, on one thread. Starting Python is not counted."""
import json
import sys
import time

import cv2

cv2.setNumThreads(1)
job = json.load(sys.stdin)
times = []
for _ in range(job["repeats"]):
    start = time.perf_counter()
    for path in job["paths"]:
        assert cv2.imread(path, cv2.IMREAD_GRAYSCALE) is not None, path
    times.append(1000 * (time.perf_counter() - start))
json.dump(times, sys.stdout)
