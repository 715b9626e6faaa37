#pragma once

#include "eu/ir.hpp"
#include "passes/layout.hpp"
#include "passes/machine.hpp"

namespace gensw::passes {

struct RankedLayout {
    Layout layout;
    double cycles_per_item = 0; // estimated
};

// The layouts that suit blocks of `extent` work-items, best first. Without `is_thorough` they are those that
// compile fastest: one vector, and no assumptions.
std::vector<RankedLayout> rank_layouts(const eu::Program &program, const eu::Size3 &extent,
                                       const Machine &machine, bool is_thorough);

} // namespace gensw::passes
