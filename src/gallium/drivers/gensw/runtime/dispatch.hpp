#pragma once

#include "runtime/variant.hpp"
#include "trace/launch.hpp"

namespace gensw::runtime {

// Runs the whole launch on the thread pool. Returns how many tiles gave up their assumptions.
uint64_t dispatch(const Variant &variant, const Traits &traits, const eu::Launch &launch,
                  const trace::Launch &markers);

} // namespace gensw::runtime
