// Flow, phis and private memory. Each kernel also runs as it is written, when NIR has all the work to do.
#include "support/opencl.hpp"
#include "support/unit.hpp"

namespace {

// `body` is that of a function from a number n, which runs from 0 to 39, to a result.
void check_function(const std::string &body, uint32_t (*expected)(uint32_t))
{
    constexpr uint32_t count = 40;
    for (const char *options : {"", "-cl-opt-disable"}) {
        const ocl::Program program(
            "uint f(uint n) {" + body +
                "}\nkernel void k(global uint *a) { a[get_global_id(0)] = f(get_global_id(0)); }",
            options);
        const ocl::Buffer results(count * sizeof(uint32_t));
        ocl::Kernel(program, "k").run({.global = {count}}, results);
        const std::vector<uint32_t> actual = results.read<uint32_t>();
        for (uint32_t n = 0; n < count; n++)
            assert_int_equal(actual[n], expected(n));
    }
}

using uint = uint32_t;
using uchar = uint8_t;
using ulong = uint64_t;

} // namespace

// clang-format off
// The same text is OpenCL C for the device and C++ for the host.
#define assert_same_on_host(...) check_function(#__VA_ARGS__, [](uint n) -> uint { __VA_ARGS__ })

TEST(variables_that_rotate_keep_their_values)
{
    assert_same_on_host(
        ulong a = 1, b = 2, c = (ulong)3 << 32;
        for (uint i = 0; i < n; i++) {
            const ulong first = a;
            a = b, b = c, c = first;
        }
        return a + 10 * b + (c >> 32);
    );
}

TEST(each_exit_of_a_loop_brings_its_own_value)
{
    assert_same_on_host(
        uint x = n;
        for (uint i = 0; i < n % 9; i++) {
            if (x % 5 == 4)
                return 1000 + x;
            if (x % 3 == 0) {
                x += 7;
                continue;
            }
            for (uint j = 0; j < x; j++)
                if (j * j > x + 900)
                    return 2000 + j;
            if (x > 25)
                break;
            x = 2 * x + i;
        }
        return x;
    );
}

TEST(a_value_from_the_round_before_survives_beside_a_flag)
{
    assert_same_on_host(
        uint earlier = 5, x = n;
        bool found = false;
        for (uint i = 0; i < n; i++) {
            if (x % 7 == 3) {
                found = true;
                break;
            }
            earlier = x;
            x = x * 3 + 1;
        }
        return found ? earlier : earlier + x;
    );
}

TEST(a_union_is_cut_at_the_edges_of_its_members)
{
    assert_same_on_host(
        union { ulong whole; uint halves[2]; uchar bytes[8]; } u;
        u.whole = 0x0807060504030201 * (ulong)n;
        u.bytes[3] = 0xee;
        u.halves[1] += u.bytes[0];
        return u.halves[0] ^ (uint)(u.whole >> 24);
    );
}

TEST(a_variable_behind_a_chosen_pointer_stays_in_memory)
{
    assert_same_on_host(
        uint a[2] = {1, 2}, b[2] = {3, 4}, fixed[2] = {n, 9};
        (n % 2 ? a : b)[1] = 50;
        return a[1] + 100 * b[1] + fixed[0] * fixed[1];
    );
    assert_same_on_host(
        uint a = 1, b = 2;
        uint *table[2] = {&a, &b};
        *table[n % 2] = 50;
        return a + 100 * b;
    );
}

TEST(packed_members_of_a_private_array_may_straddle_words)
{
    assert_same_on_host(
        struct __attribute__((packed)) { uchar tag; uint word; ulong wide; } items[4];
        for (uint i = 0; i < 4; i++) {
            items[(i + n) % 4].tag = i;
            items[(i + n) % 4].word = 0x01020304 * (i + n);
            items[(i + n) % 4].wide = 0x1122334455667788 + i;
        }
        return items[n / 4 % 4].word + items[1].tag + (uint)(items[n % 3].wide >> 28) + (uint)items[2].wide;
    );
}
// clang-format on
