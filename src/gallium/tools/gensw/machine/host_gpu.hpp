#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace gensw::cli {

struct PciId {
    uint16_t vendor = 0, device = 0;
};

// The built-in model of the first Haswell GPU. If there is none, throws an Error that says what there is.
std::string model_of(std::span<const PciId> gpus);
std::string model_of_host_gpu();

} // namespace gensw::cli
