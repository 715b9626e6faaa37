// Launches that time the driver's own work.
#include "rows/data.hpp"

#include <fmt/core.h>

#include <bit>

using namespace bench;

namespace {

Launch empty_kernel_among(int others)
{
    std::string source = "kernel void empty(int unused) {}\n";
    for (int i = 0; i < others; i++)
        source += "kernel void other" + std::to_string(i) + "(global float *x, float a)\n" +
                  "{ size_t i = get_global_id(0); x[i] = a * x[i] + " + std::to_string(i) + "; }\n";
    return {.global = {1}, .arguments = {value(0)}, .kernel = "empty", .source = source};
}

// Rounds of integer mixing, of which every fourth ends in a branch and a load.
Launch long_kernel(int rounds)
{
    constexpr int items = 4096, table_size = 256;
    Random random;
    const auto table = random.integers<uint32_t>(table_size), keys = random.integers<uint32_t>(rounds);
    std::string source = "kernel void stir(global const uint *table, global uint *out) {\n"
                         "uint x = get_global_id(0), y = 1;\n";
    for (int n = 0; n < rounds; n++) {
        source += fmt::format("x += y ^ {}u; y = rotate(y, {}u) + (x >> 3);\n", keys[n], n % 31 + 1);
        source += n % 4 == 3 ? "if (x & 16) y ^= table[x >> 24];\n" : "";
    }
    const auto out = tabulate<uint32_t>(items, [&](uint32_t x) {
        uint32_t y = 1;
        for (int n = 0; n < rounds; n++) {
            x += y ^ keys[n];
            y = std::rotl(y, n % 31 + 1) + (x >> 3);
            y ^= n % 4 == 3 && x & 16 ? table[x >> 24] : 0;
        }
        return y;
    });
    return {.global = {items},
            .arguments = {input(table), output(out)},
            .kernel = "stir",
            .source = source + "out[get_global_id(0)] = y; }"};
}

} // namespace

ROW(probe_empty)
{
    return empty_kernel_among(0);
}

ROW(probe_empty_of_100)
{
    return empty_kernel_among(99);
}

ROW(probe_long_kernel)
{
    return long_kernel(1000);
}

ROW(probe_tenfold_kernel)
{
    return long_kernel(10000);
}
