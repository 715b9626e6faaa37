"""A queue and arrays for the scripts that use pyopencl."""

import numpy
import pyopencl
import pyopencl.array

context = pyopencl.Context(pyopencl.get_platforms()[0].get_devices()[-1:])
queue = pyopencl.CommandQueue(context)
random = numpy.random.default_rng(1)


def upload(values):
    return pyopencl.array.to_device(queue, numpy.ascontiguousarray(values))


def noise(dtype, *shape):
    values = random.uniform(-1, 1, shape)
    if numpy.dtype(dtype).kind == "c":
        values = values + 1j * random.uniform(-1, 1, shape)
    return values.astype(dtype)


def precision(dtype):
    return float(numpy.finfo(dtype).eps)
