#pragma once

#include "sim/report/records.hpp"
#include "sim/variants.hpp"

#include <functional>

namespace gensw::sim {

// The local sizes worth trying for a range of work-items: a few dozen at most, and all of them legal.
std::vector<eu::Size3> candidate_local_sizes(const eu::Size3 &global);

// Ranks the configurations of a launch by their time on the model or, with none, on the CPU. It writes to
// copies alone. `run_on_cpu` runs a whole launch.
Tuning tune(Variants &variants, const eu::Launch &launch, const Model *model,
            const std::function<void(const eu::Launch &)> &run_on_cpu);

} // namespace gensw::sim
