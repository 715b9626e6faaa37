#pragma once

#include "sim/machine/grid.hpp"
#include "sim/report/records.hpp"

#include <functional>

namespace gensw::sim {

// Runs the launch and finds its faults. Each is passed on when it first happens, and once more at the end
// with the number of its repeats.
void check(const Grid &grid, const std::function<void(const Finding &)> &on_finding);

} // namespace gensw::sim
