#pragma once

#include "eu/ir.hpp"

namespace gensw::passes {

inline constexpr uint32_t most_unrolled_trips = 32;

// What decides the trip counts of loops that could be unrolled if it were known.
struct LoopBounds {
    std::vector<uint32_t> arguments; // their offsets; each has 32 bits
    bool follow_group_size = false;
};

LoopBounds find_loop_bounds(const eu::Program &program);

void unroll_inner_loops(eu::Program &program);

} // namespace gensw::passes
