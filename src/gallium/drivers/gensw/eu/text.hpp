// The text form of the EU IR. What print() writes, parse() reads back unchanged.
#pragma once

#include "eu/ir.hpp"

namespace gensw::eu {

std::string print(const Sampler &sampler);
std::string print(const Operand &operand);
std::string print(const Instruction &instruction);
std::string print(const Program &program);

// Throws an Error that names the line. The result is not validated.
Program parse(std::string_view text);

inline constexpr std::string_view addressing_names[] = {"edge", "border", "repeat", "mirror"};

} // namespace gensw::eu
