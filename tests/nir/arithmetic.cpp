// The operations that TGSI lacks, on awkward values, against wider arithmetic on the host.
#include "support/opencl.hpp"
#include "support/unit.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <stdexcept>

namespace {

__extension__ using Wide = __int128;

template <class T>
std::vector<T> awkward_integers()
{
    using Limits = std::numeric_limits<T>;
    return {0,
            1,
            3,
            T(-1),
            T(-7),
            Limits::min(),
            T(Limits::min() + 1),
            Limits::max(),
            T(Limits::max() / 2 + 1),
            T(0x9e3779b97f4a7c15),
            T(uint64_t{1} << 32)};
}

template <class T>
std::vector<T> expected_results(T x, T y)
{
    using Limits = std::numeric_limits<T>;
    using Unsigned = std::make_unsigned_t<T>;
    constexpr int bits = 8 * sizeof(T);
    const Wide a = x, b = y;
    const auto saturated = [](Wide value) {
        return T(std::clamp<Wide>(value, Limits::min(), Limits::max()));
    };
    Wide product = 0;
    __builtin_mul_overflow(a, b, &product);
    const T divisor = y > 0 ? y : 1;
    return {saturated(a + b),
            saturated(a - b),
            T((a + b) >> 1),
            T((a + b + 1) >> 1),
            T(product >> bits),
            T(std::countl_zero(Unsigned(x))),
            T(std::popcount(Unsigned(x))),
            T(a < 0 ? -a : a),
            std::min(T(a + b), y),
            T(a >> (Unsigned(y) % bits)),
            T(Unsigned(x) << (Unsigned(y) % bits)),
            T(x / divisor),
            T(x % divisor)};
}

// Vectors, because scalars narrower than int would be promoted.
template <class T>
void check_integers(const std::string &type)
{
    const ocl::Program program(R"(
        kernel void k(global T *values, global T *out) {
            const int i = get_global_id(0), j = get_global_id(1);
            const V a = (V)(values[i], values[j]), b = a.yx, divisor = max(b, (V)1);
            const V results[] = {add_sat(a, b), sub_sat(a, b), hadd(a, b), rhadd(a, b), mul_hi(a, b), clz(a),
                                 popcount(a), AS(abs(a)), min(a + b, b), a >> b, a << b, a / divisor, a % divisor};
            for (int n = 0; n < 13; n++)
                out[(i * get_global_size(1) + j) * 13 + n] = results[n].x;
        })",
                               "-DT=" + type + " -DV=" + type + "2 -DAS=as_" + type + "2");
    const std::vector<T> values = awkward_integers<T>();
    std::vector<T> expected;
    for (const T x : values)
        for (const T y : values)
            std::ranges::copy(expected_results(x, y), std::back_inserter(expected));
    const ocl::Buffer out(expected.size() * sizeof(T));
    ocl::Kernel(program, "k").run({.global = {values.size(), values.size()}}, ocl::Buffer(values), out);
    const std::vector<T> actual = out.read<T>();
    for (size_t i = 0; i < expected.size(); i++)
        if (actual[i] != expected[i])
            throw std::runtime_error(type + ": result " + std::to_string(i % 13) + " of pair " +
                                     std::to_string(i / 13));
}

} // namespace

TEST(integer_functions_hold_at_every_width)
{
    check_integers<int8_t>("char");
    check_integers<uint8_t>("uchar");
    check_integers<int16_t>("short");
    check_integers<uint16_t>("ushort");
    check_integers<int32_t>("int");
    check_integers<uint32_t>("uint");
    check_integers<int64_t>("long");
    check_integers<uint64_t>("ulong");
}

TEST(halves_round_once)
{
    const ocl::Program program(R"(
        #pragma OPENCL EXTENSION cl_khr_fp16 : enable
        kernel void k(global double *in, global half *out) {
            const half a = in[1], b = in[2], tiny = in[3];
            out[0] = in[0];
            out[1] = fma(a, b, -tiny);
            out[2] = a * b;
            out[3] = -fabs(a - b);
            out[4] = a < b ? (half)(int)in[4] : a;
        })");
    // The first lies just above a tie, and a * b on one: a float in between would lose the difference.
    const ocl::Buffer in(std::vector{1 + 0x1p-11 + 0x1p-40, 1 + 0x1p-10, 1.5, 0x1p-24, 2049.0}),
        out(5 * sizeof(uint16_t));
    ocl::Kernel(program, "k").run({.global = {1}}, in, out);
    const std::vector<uint16_t> expected{0x3c01, 0x3e01, 0x3e02, 0xb7fc, 0x6800};
    assert_memory_equal(out.read<uint16_t>().data(), expected.data(), 5 * sizeof(uint16_t));
}

TEST(vectors_change_their_element_size_in_place)
{
    const ocl::Program program(R"(
        kernel void k(global ulong *a) {
            const ulong x = a[0];
            a[1] = as_ulong(as_uint2(x).yx);
            a[2] = as_ulong(as_short4(x).wzyx);
            a[3] = as_ulong(as_char8(x).s76543210 + (char8)(-1));
        })");
    const ocl::Buffer words(std::vector<uint64_t>{0x8877665544332200, 0, 0, 0});
    ocl::Kernel(program, "k").run({.global = {1}}, words);
    const std::vector<uint64_t> expected{0x8877665544332200, 0x4433220088776655, 0x2200443366558877,
                                         0xff21324354657687};
    assert_true(words.read<uint64_t>() == expected);
}

TEST(wide_atomics_carry_between_the_halves)
{
    const ocl::Program program(R"(
        #pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
        #pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
        kernel void k(global long *a) {
            atom_add(a, 0xffffffffL);
            atom_min(a + 1, -((long)get_global_id(0) << 32));
        })");
    const ocl::Buffer sums(2 * sizeof(int64_t));
    ocl::Kernel(program, "k").run({.global = {100}}, sums);
    assert_true(sums.read<int64_t>() == (std::vector<int64_t>{100 * 0xffffffffL, -(99L << 32)}));
}
