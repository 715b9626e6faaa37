#pragma once

#include "eu/ir.hpp"

namespace gensw::eu {

// The passes and the JIT recurse over nested flow, on the application's stack.
inline constexpr unsigned max_nesting = 512;

// Throws an Error that names the stage that made the program, the broken rule and the instruction.
void validate(const Program &program, std::string_view stage);

} // namespace gensw::eu
