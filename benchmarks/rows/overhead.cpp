// Launches that do nothing, to time the driver's own work.
#include "rows/data.hpp"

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

} // namespace

ROW(probe_empty)
{
    return empty_kernel_among(0);
}

ROW(probe_empty_of_100)
{
    return empty_kernel_among(99);
}
