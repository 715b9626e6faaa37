// The passes in their order. Each is validated, and printed under GENSW_DEBUG=passes.
#pragma once

#include "passes/layout.hpp"
#include "passes/specialisation.hpp"

namespace gensw::passes {

// Cleans up imported code, whatever the launch.
void prepare(eu::Program &program);

// For the JIT, where the kernel is worth it: unrolls the loops whose trip counts the launch fixes.
void unroll_for_launch(eu::Program &program, const Specialisation &facts);

// Takes prepared code to the form that both executors start from: bound buffers and merged messages.
void optimise(eu::Program &program, const Specialisation &facts);

// The same for the simulator, whose sampler takes image messages as they are.
void optimise_keeping_images(eu::Program &program, const Specialisation &facts);

// For the JIT, where the kernel is worth it: fewer masks, less private memory and narrower lanes.
void tune_for_vectors(eu::Program &program);

// For the JIT: interleaves private memory for a tile, and cuts the code into segments at its barriers.
void fit_to_layout(eu::Program &program, const Layout &layout);

// Makes code flat whose work-items do not cooperate.
void flatten_groups(eu::Program &program);

} // namespace gensw::passes
