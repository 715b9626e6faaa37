#pragma once

#include "sim/machine/grid.hpp"
#include "sim/model/model.hpp"
#include "sim/report/records.hpp"
#include "sim/timing/sample.hpp"

namespace gensw::sim {

struct ThreadSpan {
    unsigned slot = 0;
    double begin = 0, end = 0;
};

struct Timing {
    LaunchProfile profile; // scaled to the whole launch, but for its timeline
    std::vector<ThreadSpan> first_threads;
    std::vector<GroupRange> left_out; // by the sample; they have not run
};

// Runs the launch with its threads taking turns as they would on the model. See GroupSample for the budget.
Timing time_launch(const Grid &grid, const Model &model, uint64_t budget);

} // namespace gensw::sim
