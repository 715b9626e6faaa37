#pragma once

#include "passes/specialisation.hpp"

namespace gensw::passes {

// Takes back each Use that the launch's sizes would allow but the optimised code does not.
void confirm_buffer_uses(const eu::Program &program, Specialisation &facts);

// Whether prepared code has an atomic on global memory whose result it ignores.
bool may_tally(const eu::Program &program);

// The offsets of the 32-bit arguments by which prepared code multiplies an id along x.
std::vector<uint32_t> find_stride_arguments(const eu::Program &program);

} // namespace gensw::passes
