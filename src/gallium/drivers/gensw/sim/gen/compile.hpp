#pragma once

#include "sim/gen/program.hpp"

namespace gensw::sim {

struct WidthRequest {
    unsigned forced = 0;    // or 0 to choose by register pressure
    unsigned narrowest = 8; // at which a group still fits the machine
};

// Takes the widest SIMD width at which nothing is spilled, and notes why in Program::width_reason.
Program compile(const eu::Program &source, WidthRequest request);

} // namespace gensw::sim
