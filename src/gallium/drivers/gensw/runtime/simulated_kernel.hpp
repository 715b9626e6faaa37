// A kernel on the Gen machine, with the CPU for whatever the machine leaves to it.
#pragma once

#include "runtime/cpu_kernel.hpp"
#include "sim/simulator.hpp"

namespace gensw::runtime {

class SimulatedKernel {
public:
    SimulatedKernel(const eu::Program &imported, const Digest &content, CpuKernel &on_cpu);

    void launch(const eu::Launch &launch, const trace::Launch &markers);

private:
    void run_groups(const eu::Launch &launch, std::span<const sim::GroupRange> ranges,
                    const trace::Launch &markers);

    const eu::Program &imported_;
    const Digest content_;
    CpuKernel &on_cpu_;
    sim::Simulator simulator_;
    std::once_flag has_part_;
    std::unique_ptr<CpuKernel> part_; // runs a box of groups within a larger launch
};

} // namespace gensw::runtime
