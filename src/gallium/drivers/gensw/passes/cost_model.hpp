#pragma once

#include "passes/machine.hpp"
#include "passes/shapes.hpp"

namespace gensw::passes {

// All figures are estimates for a recent x86 core. They only have to rank layouts.
struct Cost {
    double cycles = 0;             // for one tile
    double code_size = 0;          // in machine instructions
    bool has_ragged_loops = false; // whose trips depend on data, which no estimate can see
};

Cost estimate_cost(const Program &program, const Structure &structure, const Layout &layout,
                   const Machine &machine);

} // namespace gensw::passes
