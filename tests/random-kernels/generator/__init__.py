"""Random OpenCL kernels whose results are fully defined. kernel.generate(seed) is the way in."""
