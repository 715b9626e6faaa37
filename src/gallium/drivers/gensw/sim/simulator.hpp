// The way into sim/: one kernel on the Gen machine, under one of the tools.
#pragma once

#include "sim/settings.hpp"
#include "sim/timing/sample.hpp"

#include "eu/launch.hpp"

#include <functional>
#include <memory>

namespace gensw::sim {

// The other executor.
struct Cpu {
    std::function<void(const eu::Launch &)> run;
    std::function<void(std::span<const GroupRange>)> run_groups; // of the launch at hand
};

// One of these may serve any number of threads at once.
class Simulator {
public:
    Simulator(const eu::Program &imported, Settings settings);
    ~Simulator();

    // Runs the launch exactly once, be it on the machine, on `cpu` or partly on each, and reports on it.
    void launch(const eu::Launch &launch, const Cpu &cpu);

private:
    class State;
    std::unique_ptr<State> state_;
};

// Tells a profile of a map, upload, copy or fill, which goes over its bytes `passes` times.
void note_transfer(const char *operation, uint64_t bytes, uint32_t passes);

} // namespace gensw::sim
