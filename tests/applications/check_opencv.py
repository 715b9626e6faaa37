"""OpenCV's functions on UMat against the same on Mat."""

import os
import re
import sys
import tempfile

import numpy as np

from cases import add_case, assert_close, main
from picture import draw

os.environ.update(OPENCV_OPENCL_DEVICE=":CPU:", OPENCV_OPENCL_RAISE_ERROR="1")
import cv2  # noqa: E402

COLOUR = draw(321, 243)
GREY, MOVED = (np.ascontiguousarray(draw(320, 240, shift)[..., 1]) for shift in (0, 2))
FLOAT = GREY.astype(np.float32) / 255
PATCH = GREY[50:62, 70:82].copy()
TURN = cv2.getRotationMatrix2D((160, 120), 17, 1.1)


def on_device(function, inputs):
    """OpenCV logs a kernel that fails, and quietly takes its CPU path."""
    with tempfile.TemporaryFile() as log:
        saved = [os.dup(stream) for stream in (1, 2)]
        for stream in (1, 2):
            os.dup2(log.fileno(), stream)
        try:
            result = function(*map(cv2.UMat, inputs))
            result = result.get() if isinstance(result, cv2.UMat) else result
        finally:
            for stream, original in enumerate(saved, 1):
                os.dup2(original, stream)
                os.close(original)
        log.seek(0)
        complaints = log.read().decode(errors="replace")
    assert not re.search("OpenCL|gensw|error", complaints), complaints[-2000:]
    return result


def compare(function, inputs, tolerance=0.0, outliers=0.0):
    cv2.ocl.setUseOpenCL(False)
    expected = function(*inputs)
    cv2.ocl.setUseOpenCL(True)
    assert_close(on_device(function, inputs), expected, tolerance, outliers)


for name, *details in [
    ("gaussian_blur", lambda a: cv2.GaussianBlur(a, (7, 7), 1.5), [COLOUR], 2),
    ("arithmetic", lambda a, b: cv2.absdiff(cv2.addWeighted(a, 0.25, b, 0.5, 3), b), [GREY, MOVED], 1),
    ("exp_and_power", lambda a: cv2.pow(cv2.exp(a), 1.7), [FLOAT], 1e-4),
    ("statistics", lambda a: [cv2.sumElems(a)[0], cv2.countNonZero(a), *cv2.minMaxLoc(a)[:2]], [GREY]),
    ("transpose_and_flip", lambda a: cv2.flip(cv2.transpose(a), 1), [COLOUR]),
    ("gemm", lambda a: cv2.gemm(a, a, 1, a, 0, flags=cv2.GEMM_2_T), [FLOAT[:200, :200].copy()], 1e-3),
    ("dft", lambda a: cv2.dft(a, flags=cv2.DFT_COMPLEX_OUTPUT), [FLOAT], 0.05),
    ("hsv", lambda a: cv2.cvtColor(a, cv2.COLOR_BGR2HSV), [COLOUR], 1),
    ("lab", lambda a: cv2.cvtColor(a, cv2.COLOR_BGR2Lab), [COLOUR], 1),
    ("resize", lambda a: cv2.resize(a, (500, 200)), [COLOUR], 1),
    ("warp", lambda a: cv2.warpAffine(a, TURN, (320, 240)), [FLOAT], 0.04),
    ("box_filter", lambda a: cv2.blur(a, (5, 5)), [GREY], 1),
    ("sobel", lambda a: cv2.Sobel(a, cv2.CV_16S, 1, 0), [GREY]),
    ("median", lambda a: cv2.medianBlur(a, 5), [GREY]),
    ("bilateral", lambda a: cv2.bilateralFilter(a, 5, 30, 3), [GREY], 1),
    ("morphology", lambda a: cv2.morphologyEx(a, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8)), [GREY]),
    ("pyramid", lambda a: cv2.pyrUp(cv2.pyrDown(a)), [GREY], 1),
    ("integral", cv2.integral, [GREY]),
    ("histogram", cv2.equalizeHist, [GREY], 1),
    ("clahe", lambda a: cv2.createCLAHE().apply(a), [GREY], 1),
    ("canny", lambda a: cv2.Canny(a, 60, 150), [GREY], 0, 0.002),
    ("harris", lambda a: cv2.cornerHarris(a, 3, 3, 0.04), [FLOAT], 1e-6),
    ("template", lambda a, b: cv2.matchTemplate(a, b, cv2.TM_CCORR_NORMED), [GREY, PATCH], 2e-3),
    ("denoise", cv2.fastNlMeansDenoising, [GREY], 1),
    ("optical_flow", lambda a, b: cv2.calcOpticalFlowFarneback(a, b, None, 0.5, 2, 13, 3, 5, 1.1, 0),
     [GREY, MOVED], 0.1, 0.02),
]:
    add_case(name, compare, *details)

if not cv2.ocl.useOpenCL():
    sys.exit("OpenCV has found no device")
main()
