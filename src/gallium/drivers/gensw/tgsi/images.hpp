// The instructions on read-only images (SVIEW) and writable ones (IMAGE).
#pragma once

#include "tgsi/code.hpp"

namespace gensw::tgsi {

class Importer;
class Symbols;

// SAMPLE_INFO has the number of samples in .x. Our dialect adds these, and lets it name an IMAGE too.
inline constexpr uint8_t channel_type_channel = 1, channel_order_channel = 2;

// SVIEW, IMAGE or SAMP.
bool names_image_unit(const Operand &operand);

bool is_image_opcode(tgsi_opcode opcode);

// LOAD, STORE and RESQ count only if they name an IMAGE.
bool is_image_instruction(const Instruction &instruction);

// Throws an Error unless each operand is of the kind that its position needs. All are declared.
void check_image_instruction(const Instruction &instruction, const Symbols &symbols);

void import_image_instruction(Importer &importer, const Instruction &instruction);

// A layer counts as one. Zero for a target that we lack.
unsigned axis_count(tgsi_texture_type target);

} // namespace gensw::tgsi
