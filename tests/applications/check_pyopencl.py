"""pyopencl's arrays and algorithms against numpy."""

import numpy as np
import pyopencl as cl
from pyopencl import algorithm, array, bitonic_sort, clmath, clrandom, scan

from cases import assert_close, case, main
from device import context, noise, queue, random, upload

COUNT = 100_003


def integers(limit=1000, dtype=np.int32, count=COUNT):
    return random.integers(0, limit, count).astype(dtype)


@case
def arithmetic():
    a, b = noise(np.float32, COUNT), noise(np.float32, COUNT)
    assert_close((2 * upload(a) + upload(b) * upload(a)).get(), 2 * a + b * a, 1e-6)


@case
def other_types():
    for dtype in (np.uint8, np.int16, np.int64):
        a, b = integers(100, dtype), integers(100, dtype) + 1
        assert_close((upload(a) * upload(b) ^ upload(b)).get(), a * b ^ b)
    z, w = noise(np.complex128, COUNT), noise(np.complex128, COUNT) + 2
    assert_close((upload(z) / upload(w)).get(), z / w, 1e-14)


@case
def functions():
    for dtype, tolerance in ((np.float32, 1e-5), (np.float64, 1e-13)):
        a = noise(dtype, COUNT) + dtype(1.5)
        for name in ("sin", "exp", "log", "sqrt", "tanh", "floor"):
            assert_close(getattr(clmath, name)(upload(a)).get(), getattr(np, name)(a), tolerance)


@case
def indexing():
    a, places = noise(np.float32, COUNT), integers(COUNT)
    assert_close(array.take(upload(a), upload(places)).get(), a[places])
    assert_close((upload(a)[77:5000] + 1).get(), a[77:5000] + 1)
    assert_close(array.concatenate([upload(a), array.zeros(queue, 9, np.float32)]).get(), np.r_[a, [0] * 9])


@case
def reductions():
    a, n = noise(np.float64, COUNT), integers()
    assert_close(array.sum(upload(n)).get(), n.sum())
    assert_close(array.max(upload(a)).get(), a.max())
    assert_close(array.dot(upload(a), upload(a)).get(), a @ a, 1e-8)


@case
def scans():
    n = integers()
    assert_close(array.cumsum(upload(n)).get(), n.cumsum())
    kept, count, _ = algorithm.copy_if(upload(n), "ary[i] > 300")
    assert_close(kept.get()[:count.get()], n[n > 300])


@case
def segmented_scan():
    n = integers(count=10_000)
    kernel = scan.GenericScanKernel(
        context, np.int32, "__global int *a", input_expr="a[i]", scan_expr="across_seg_boundary ? b : a + b",
        neutral="0", is_segment_start_expr="i % 100 == 0", output_statement="a[i] = item;")
    values = upload(n)
    kernel(values)
    assert_close(values.get(), n.reshape(-1, 100).cumsum(axis=1).ravel())


@case
def radix_sort():
    n = integers(1 << 16)
    (result,), _ = algorithm.RadixSort(context, "int *a", "a[i]", ["a"])(upload(n), key_bits=16)
    assert_close(result.get(), np.sort(n))


@case
def bitonic():
    a = noise(np.float32, 4, 1024)
    result, _ = bitonic_sort.BitonicSort(context)(upload(a), axis=1)
    assert_close(result.get(), np.sort(a, axis=1))


@case
def list_builder():
    builder = algorithm.ListOfListsBuilder(context, [("items", np.int32)], """
        void generate(LIST_ARG_DECL USER_ARG_DECL index_type i)
        { for (int j = 0; j < i % 4; j++) APPEND_items(i + j); }""", arg_decls=[])
    result, _ = builder(queue, 2000)
    assert_close(result["items"].lists.get(), [i + j for i in range(2000) for j in range(i % 4)])


@case
def random_numbers():
    for generator in (clrandom.PhiloxGenerator, clrandom.ThreefryGenerator):
        uniform = np.sort(generator(context, seed=1).uniform(queue, COUNT, np.float32).get())
        assert_close(uniform, np.linspace(0, 1, COUNT), 0.01)
    normal = clrandom.PhiloxGenerator(context, seed=1).normal(queue, COUNT, np.float64).get()
    assert_close([normal.mean(), normal.std()], [0, 1], 0.02)


@case
def images():
    picture = noise(np.float32, 37, 53, 4)
    program = cl.Program(context, """
        kernel void between(read_only image2d_t picture, sampler_t sampler, global float4 *out) {
            int x = get_global_id(0), y = get_global_id(1);
            out[y * get_global_size(0) + x] = read_imagef(picture, sampler, (float2)(x + 1, y + 0.5f));
        }""").build()
    sampler = cl.Sampler(context, False, cl.addressing_mode.CLAMP_TO_EDGE, cl.filter_mode.LINEAR)
    out = array.empty(queue, (37, 52, 4), np.float32)
    program.between(queue, (52, 37), None, cl.image_from_array(context, picture, 4), sampler, out.data)
    assert_close(out.get(), (picture[:, 1:] + picture[:, :-1]) / 2, 1e-6)


main()
