"""Gray-code decoding with OpenCV's whole-array operations: whole-pixel columns and rows, and a mask of weak contrast."""
import json
import sys
import time

import cv2
import numpy as np

cv2.setNumThreads(1)
job = json.load(sys.stdin)
frames = np.fromfile(job["path"], np.uint8).reshape(-1, job["height"], job["width"])
MIN_CONTRAST = 5


def decode_axis(axis, mask):
    bits = len(axis) // 2
    parity, planes = np.zeros_like(mask), [np.zeros_like(mask), np.zeros_like(mask)]
    scratch = np.empty_like(mask)
    for k in range(bits):
        pattern, inverse, bit = axis[2 * k], axis[2 * k + 1], bits - 1 - k
        cv2.bitwise_xor(parity, cv2.compare(pattern, inverse, cv2.CMP_GT, scratch), parity)
        cv2.bitwise_or(planes[bit >> 3], cv2.bitwise_and(parity, 1 << (bit & 7), scratch), planes[bit >> 3])
        # The finest stripes are too blurred to ask contrast of.
        if bit >= 4:
            cv2.threshold(cv2.absdiff(pattern, inverse, scratch), MIN_CONTRAST, 255, cv2.THRESH_BINARY, scratch)
            cv2.bitwise_and(mask, scratch, mask)
    return cv2.merge(planes).view(np.uint16)[..., 0]


def decode():
    mask = np.full(frames[0].shape, 255, np.uint8)
    split = 2 * job["columnBits"]
    return decode_axis(frames[:split], mask), decode_axis(frames[split:], mask), mask


times = []
for _ in range(job["repeats"] + 1):
    start = time.process_time()
    columns, rows, mask = decode()
    times.append(1000 * (time.process_time() - start))
at = job["probes"]
codes = [[c, r] if m else None for c, r, m in zip(*[image.ravel()[at].tolist() for image in (columns, rows, mask)])]
json.dump({"timesMs": times[1:], "codes": codes}, sys.stdout)
