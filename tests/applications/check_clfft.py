"""clFFT's transforms against numpy."""

import atexit
from ctypes import CDLL, byref, c_size_t, c_uint, c_void_p

import numpy as np

from cases import add_case, assert_close, main
from device import context, noise, precision, queue, upload

LIBRARY = CDLL("libclFFT.so")
SINGLE, DOUBLE, COMPLEX, HERMITIAN, REAL, OUT_OF_PLACE, FORWARD, BACKWARD = 1, 2, 1, 3, 5, 2, -1, 1


def call(function, *arguments):
    status = getattr(LIBRARY, "clfft" + function)(*arguments)
    assert status == 0, f"{function} gave status {status}"


def transform(dtype, shape, batch=1, direction=FORWARD):
    values, axes = noise(dtype, batch, *shape), tuple(range(1, len(shape) + 1))
    is_real = values.dtype.kind == "f"
    reference = np.fft.rfftn if is_real else np.fft.fftn if direction == FORWARD else np.fft.ifftn
    expected = reference(values, axes=axes)
    source, result = upload(values), upload(np.zeros(expected.shape, np.result_type(dtype, np.complex64)))

    plan, lengths = c_size_t(), (c_size_t * 3)(*shape[::-1])
    call("CreateDefaultPlan", byref(plan), c_void_p(context.int_ptr), len(shape), lengths)
    call("SetPlanPrecision", plan, SINGLE if result.dtype == np.complex64 else DOUBLE)
    call("SetLayout", plan, *((REAL, HERMITIAN) if is_real else (COMPLEX, COMPLEX)))
    call("SetResultLocation", plan, OUT_OF_PLACE)
    call("SetPlanBatchSize", plan, c_size_t(batch))
    call("SetPlanDistance", plan, c_size_t(values[0].size), c_size_t(expected[0].size))
    call("EnqueueTransform", plan, direction, 1, byref(c_void_p(queue.int_ptr)), 0, None, None,
         byref(c_void_p(source.data.int_ptr)), byref(c_void_p(result.data.int_ptr)), None)
    assert_close(result.get(), expected, 20 * precision(dtype) * abs(expected).max())
    call("DestroyPlan", byref(plan))


add_case("power_of_two", transform, np.complex64, (1024,), 16)
add_case("mixed_radix", transform, np.complex64, (2 * 3 * 5 * 7,), 5)
add_case("radix_11_13", transform, np.complex64, (11 * 13,), 3)
add_case("inverse", transform, np.complex64, (256,), 2, BACKWARD)
add_case("double", transform, np.complex128, (512,), 3)
add_case("real", transform, np.float32, (1000,), 4)
add_case("long", transform, np.complex64, (1 << 18,))
add_case("two_dimensions", transform, np.complex64, (96, 128))
add_case("three_dimensions", transform, np.complex64, (16, 20, 32))

call("Setup", (c_uint * 6)(2, 12, 2))
atexit.register(call, "Teardown")
main()
