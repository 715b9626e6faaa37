"""ffmpeg's OpenCL filters against its CPU filters."""

from pathlib import Path

import numpy as np

from cases import add_case, assert_close, main, output_of

SHARPEN = "0 -1 0 -1 5 -1 0 -1 0"
INVERT = """
kernel void invert(write_only image2d_t out, uint frame, read_only image2d_t in) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, at, 1 - read_imagef(in, at));
}"""


def frames(graph, *options):
    """Without the border, which the two kinds of filter extend differently."""
    output_of(["ffmpeg", "-v", "error", "-y", *options, "-f", "lavfi", "-i", "testsrc2=320x240:d=0.2",
               "-filter_complex", f"{graph},crop=iw-32:ih-32", "-f", "rawvideo", "frames"])
    return np.fromfile("frames", np.uint8)


def compare(opencl, cpu, tolerance, pixels="yuv420p", outliers=0.0):
    Path("invert.cl").write_text(INVERT)
    actual = frames(f"format={pixels},hwupload,{opencl},hwdownload,format={pixels}",
                    "-init_hw_device", "opencl=device:0.0", "-filter_hw_device", "device")
    assert_close(actual, frames(f"format={pixels},{cpu},format={pixels}"), tolerance, outliers)


for name, *details in [
    ("avgblur", "avgblur_opencl=2", "avgblur=2", 1),
    ("convolution", f"convolution_opencl={SHARPEN}", f"convolution={SHARPEN}", 1),
    ("sobel", "sobel_opencl", "sobel", 1),
    ("prewitt", "prewitt_opencl", "prewitt", 1),
    ("erosion", "erosion_opencl", "erosion", 0),
    ("dilation", "dilation_opencl", "dilation", 0),
    ("transpose", "transpose_opencl=clock", "transpose=clock", 0),
    ("pad", "pad_opencl=400:300:20:10:red", "pad=400:300:20:10:red", 1, "rgba"),
    ("overlay", "split[a][b];[a][b]overlay_opencl=64:32", "split[a][b];[a][b]overlay=64:32", 0),
    ("program", "program_opencl=invert.cl:invert", "lut=c0=255-val", 0, "gray"),
    # The two versions of these are different algorithms, which disagree at sharp edges.
    ("unsharp", "unsharp_opencl", "unsharp", 2, "yuv420p", 0.02),
    ("nlmeans", "nlmeans_opencl=s=4:p=3:r=5", "nlmeans=s=4:p=3:r=5", 2, "yuv420p", 0.03),
]:
    add_case(name, compare, *details)

main()
