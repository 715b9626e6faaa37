#pragma once

#include "eu/ir.hpp"
#include "eu/limits.hpp"

namespace gensw::eu {

// Throws an Error that names the stage that made the program, the broken rule and the instruction.
void validate(const Program &program, std::string_view stage);

} // namespace gensw::eu
