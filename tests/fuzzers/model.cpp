// A model file is either refused with an Error or gives a machine that makes sense.
#include "sim/model/model.hpp"
#include "util/error.hpp"

#include <cmath>
#include <cstdint>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
try {
    const gensw::sim::Model model = gensw::sim::parse_model({reinterpret_cast<const char *>(data), size});
    if (!model.threads() || !std::isnormal(model.peak_gflops()) ||
        !std::isnormal(model.usable_dram_gb_per_s()))
        std::abort();
    return 0;
} catch (const gensw::Error &) {
    return 0;
}
