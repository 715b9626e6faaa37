// ALU instructions on concrete lanes. A lane holds its bits zero-extended to 64; a flag is 0 or 1.
#pragma once

#include "eu/ir.hpp"

#include <span>

namespace gensw::eu {

inline constexpr unsigned max_lanes = 32;

// `sources` has one array of `lane_count` lanes for each source. `result` may be one of them.
void evaluate(const Instruction &instruction, unsigned lane_count, std::span<const uint64_t *const> sources,
              uint64_t *result);

// The result of an instruction whose sources are all immediates.
Operand fold(const Instruction &instruction);

} // namespace gensw::eu
