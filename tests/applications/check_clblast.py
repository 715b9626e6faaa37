"""CLBlast's routines against numpy."""

from ctypes import CDLL, Structure, byref, c_double, c_float, c_size_t, c_void_p

import numpy as np

from cases import add_case, assert_close, case, main
from device import noise, precision, queue, upload

LIBRARY = CDLL("libclblast.so")
ROW_MAJOR, PLAIN, TRANSPOSED, LOWER, NON_UNIT, LEFT = 101, 111, 112, 122, 131, 141


class Complex(Structure):
    _fields_ = [("real", c_float), ("imaginary", c_float)]


TYPES = {"S": (np.float32, c_float), "D": (np.float64, c_double), "C": (np.complex64, Complex)}


def call(routine, *arguments):
    """An array stands for three arguments: its buffer, an offset of 0 and its stride."""
    flat = []
    for argument in arguments:
        if hasattr(argument, "base_data"):
            flat += [c_void_p(argument.data.int_ptr), c_size_t(0)]
            if argument.size > 1:
                flat.append(c_size_t(argument.shape[1] if argument.ndim == 2 else 1))
        else:
            flat.append(c_size_t(argument) if isinstance(argument, int) else argument)
    status = getattr(LIBRARY, "CLBlast" + routine)(*flat, byref(c_void_p(queue.int_ptr)), None)
    assert status == 0, f"status {status}"


def gemm(letter, m, n, k):
    dtype, scalar = TYPES[letter]
    a, b, c = noise(dtype, m, k), noise(dtype, n, k), noise(dtype, m, n)
    result = upload(c)
    call(letter + "gemm", ROW_MAJOR, PLAIN, TRANSPOSED, m, n, k,
         scalar(2), upload(a), upload(b), scalar(3), result)
    assert_close(result.get(), 2 * a @ b.T + 3 * c, 8 * k * precision(dtype))


add_case("sgemm", gemm, "S", 130, 77, 201)
add_case("sgemm_large", gemm, "S", 1000, 1024, 990)
add_case("dgemm", gemm, "D", 64, 100, 33)
add_case("cgemm", gemm, "C", 50, 64, 70)


@case
def vectors():
    x, y = noise(np.float32, 10_001), noise(np.float32, 10_001)
    result, number, place = upload(y), upload(np.zeros(1, np.float32)), upload(np.zeros(1, np.uint32))
    call("Saxpy", x.size, c_float(2), upload(x), result)
    assert_close(result.get(), 2 * x + y, 1e-6)
    call("Sdot", x.size, number, upload(x), upload(y))
    assert_close(number.get(), [x @ y], 1e-3)
    call("Snrm2", x.size, number, upload(x))
    assert_close(number.get(), [np.linalg.norm(x)], 1e-3)
    call("iSamax", x.size, place, upload(x))
    assert_close(place.get(), [abs(x).argmax()])


@case
def gemv():
    a, x = noise(np.float64, 300, 211), noise(np.float64, 211)
    result = upload(np.zeros(300))
    call("Dgemv", ROW_MAJOR, PLAIN, 300, 211, c_double(1), upload(a), upload(x), c_double(0), result)
    assert_close(result.get(), a @ x, 1e-12)


@case
def syrk():
    a = noise(np.float32, 90, 70)
    result = upload(np.zeros((90, 90), np.float32))
    call("Ssyrk", ROW_MAJOR, LOWER, PLAIN, 90, 70, c_float(1), upload(a), c_float(0), result)
    assert_close(result.get(), np.tril(a @ a.T), 1e-4)


@case
def trsm():
    a, b = np.tril(noise(np.float32, 80, 80)) + 20 * np.eye(80, dtype=np.float32), noise(np.float32, 80, 50)
    result = upload(b)
    call("Strsm", ROW_MAJOR, LEFT, LOWER, PLAIN, NON_UNIT, 80, 50, c_float(1), upload(a), result)
    assert_close(result.get(), np.linalg.solve(a, b), 1e-6)


main()
