// Arithmetic and formats name some pairs of slots as 64-bit values. Bitwise instructions have no type, so
// they pass that on between the pairs that they connect.
#include "tgsi/slots.hpp"

#include <algorithm>
#include <numeric>

namespace gensw::tgsi {
namespace {

// Disjoint sets of pairs, with one extra member that stands for "is 64 bits wide".
class Groups {
public:
    explicit Groups(size_t slot_count) : parents_(slot_count / 2 + 1)
    {
        std::iota(parents_.begin(), parents_.end(), 0);
    }

    void connect(Slot a, Slot b) { parents_[root(a / 2)] = root(b / 2); }
    void widen(Slot slot) { connect(slot, wide()); }
    bool is_wide(Slot slot) { return root(slot / 2) == root(wide() / 2); }

private:
    Slot wide() const { return 2 * (parents_.size() - 1); }

    uint32_t root(uint32_t pair)
    {
        while (parents_[pair] != pair)
            pair = parents_[pair] = parents_[parents_[pair]];
        return pair;
    }

    std::vector<uint32_t> parents_;
};

bool has_wide_result(const Instruction &instruction)
{
    const Operation *operation = find_operation(instruction.opcode);
    return operation ? bits(operation->result) == 64 : access_bits(instruction.format) == 64;
}

void note(Groups &groups, const Instruction &instruction, unsigned channel)
{
    const Operand &destination = instruction.dst[0];
    const bool writes_slots = has_slots(destination) && destination.writes(channel);
    if (writes_slots && has_wide_result(instruction))
        groups.widen(slot(destination, channel));

    const Operation *operation = find_operation(instruction.opcode);
    const bool connects = writes_slots && keeps_pair(instruction, channel);
    for (size_t i = 0; operation && i < instruction.src.size(); i++) {
        const Operand &source = instruction.src[i];
        if (!has_slots(source) || !reads_pair(source, channel))
            continue;
        if (bits(operation->source(i)) == 64)
            groups.widen(slot(source, source.swizzle[channel]));
        else if (connects)
            groups.connect(slot(source, source.swizzle[channel]), slot(destination, channel));
    }
}

} // namespace

bool keeps_pair(const Instruction &instruction, unsigned channel)
{
    const Operand &destination = instruction.dst[0];
    if (!is_bitwise(instruction.opcode) || instruction.saturate || !destination.writes(channel) ||
        !destination.writes(channel + 1))
        return false;
    const size_t first = first_data_source(instruction.opcode);
    const auto is_plain_pair = [=](const Operand &source) {
        return reads_pair(source, channel) && !source.negate && !source.absolute;
    };
    const std::array<uint8_t, 4> &condition = instruction.src[0].swizzle;
    return (first == 0 || condition[channel] == condition[channel + 1]) &&
           std::all_of(instruction.src.begin() + first, instruction.src.end(), is_plain_pair);
}

std::vector<bool> find_pairs(std::span<const Instruction> code, size_t slot_count)
{
    Groups groups(slot_count);
    for (const Instruction &instruction : code)
        if (!instruction.dst.empty())
            for (const unsigned channel : {0, 2})
                note(groups, instruction, channel);

    std::vector<bool> is_paired(slot_count);
    for (Slot slot = 0; slot < slot_count; slot++)
        is_paired[slot] = groups.is_wide(slot);
    return is_paired;
}

} // namespace gensw::tgsi
