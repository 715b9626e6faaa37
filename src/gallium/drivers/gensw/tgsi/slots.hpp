// Each channel of a TEMP or ADDR register is a slot. These analyses say which slots hold the halves of
// 64-bit values, and which need a variable where control flow joins.
#pragma once

#include "tgsi/dialect.hpp"

#include <unordered_map>

namespace gensw::tgsi {

using Slot = uint32_t;

inline bool has_slots(const Operand &operand)
{
    return (operand.file == TGSI_FILE_TEMPORARY || operand.file == TGSI_FILE_ADDRESS) &&
           !operand.index.is_indirect();
}

inline Slot slot(const Operand &operand, unsigned channel)
{
    return (operand.index.offset + (operand.file == TGSI_FILE_ADDRESS ? 0 : address_registers)) *
               channel_count +
           channel;
}

// The register that an indirect index is read from.
inline Operand base_of(const Index &index)
{
    return scalar(index.base_file, index.base_register, index.base_channel);
}

// Visits the slots that an instruction may read, whatever its write mask.
void for_each_read(const Instruction &instruction, auto visit)
{
    for (const std::vector<Operand> *operands : {&instruction.dst, &instruction.src})
        for (const Operand &operand : *operands)
            for (const Index &index : {operand.index, operand.dimension.value_or(Index{})})
                if (index.is_indirect())
                    visit(slot(base_of(index), index.base_channel));
    for (const Operand &source : instruction.src)
        if (has_slots(source))
            for (const uint8_t channel : source.swizzle)
                visit(slot(source, channel));
}

void for_each_write(const Instruction &instruction, auto visit)
{
    for (const Operand &destination : instruction.dst)
        for (unsigned channel = 0; channel < channel_count; channel++)
            if (has_slots(destination) && destination.writes(channel))
                visit(slot(destination, channel));
}

// Whether the swizzle puts a register's .xy or .zw at this even channel and the next.
inline bool reads_pair(const Operand &source, unsigned channel)
{
    return source.swizzle[channel] % 2 == 0 && source.swizzle[channel + 1] == source.swizzle[channel] + 1;
}

// Whether a bitwise instruction treats this even channel and the next alike, so that they may be one value.
bool keeps_pair(const Instruction &instruction, unsigned channel);

// For each slot, whether it and its neighbour ever hold one 64-bit value. That is a hint: any choice gives
// right code, but a good one gives code that never splits or joins halves.
std::vector<bool> find_pairs(std::span<const Instruction> code, size_t slot_count);

// Where SSA form has phis for one IF or loop. The slots are in rising order.
struct Joins {
    std::vector<Slot> at_start; // of a loop: written in it, and live when it repeats
    std::vector<Slot> at_end;   // written on some way to the end, and live after it
    bool has_else = false;
};

// By the position of the IF, UIF or BGNLOOP. The code is as structure_flow() leaves it.
std::unordered_map<size_t, Joins> find_joins(std::span<const Instruction> code, size_t slot_count);

} // namespace gensw::tgsi
