#pragma once

#include "runtime/variant.hpp"
#include "trace/launch.hpp"

namespace gensw::runtime {

// What dispatch needs to know of a kernel, whatever the variant.
struct Workload {
    uint32_t local_bytes = 0;
    bool has_loops = false; // if so, no estimate of its time can be trusted
};

// Runs the whole launch on the thread pool. Returns how many tiles gave up their assumptions.
uint64_t dispatch(const Variant &variant, const Workload &workload, const eu::Launch &launch,
                  const trace::Launch &markers);

} // namespace gensw::runtime
