#include "tgsi/ssa.hpp"

#include <algorithm>
#include <utility>

namespace gensw::tgsi {
namespace {

using eu::imm;
using eu::Opcode;
using eu::Type;

size_t count_slots(std::span<const Instruction> code)
{
    Slot last = 0;
    const auto note = [&](Slot slot) { last = std::max(last, slot); };
    for (const Instruction &instruction : code) {
        for_each_read(instruction, note);
        for_each_write(instruction, note);
    }
    return (last / channel_count + 1) * channel_count;
}

} // namespace

eu::Operand join_halves(eu::Builder &b, eu::Operand low, eu::Operand high)
{
    if (low.is_immediate() && high.is_immediate())
        return imm(Type::UQ, low.value | high.value << 32);
    const eu::Operand extended = b.convert(Type::UQ, low.as(Type::UD));
    return b.alu(Opcode::Or, extended,
                 b.alu(Opcode::Shl, b.convert(Type::UQ, high.as(Type::UD)), imm(Type::UD, 32)));
}

eu::Operand take_half(eu::Builder &b, eu::Operand value, bool high)
{
    if (value.is_immediate())
        return imm(Type::UD, value.value >> (high ? 32 : 0));
    const eu::Operand whole = value.as(Type::UQ);
    return b.convert(Type::UD, high ? b.alu(Opcode::Shr, whole, imm(Type::UD, 32)) : whole);
}

Ssa::Ssa(eu::Program &program, eu::Builder &builder, std::span<const Instruction> code)
    : program_(program), builder_(builder), contents_(count_slots(code)),
      is_paired_(find_pairs(code, contents_.size())), joins_(find_joins(code, contents_.size()))
{
}

eu::Operand Ssa::read(Slot slot)
{
    const auto &[value, is_high] = contents_[slot];
    return bits(value.type) == 64 ? take_half(builder_, value, is_high) : value;
}

eu::Operand Ssa::read(Slot low, Slot high)
{
    if (contents_[low].value == contents_[high].value && !contents_[low].is_high && contents_[high].is_high)
        return contents_[low].value;
    const eu::Operand low_half = read(low);
    return join_halves(builder_, low_half, read(high));
}

void Ssa::write(Slot slot, eu::Operand value)
{
    value = value.as(raw_type(value.type));
    set(slot, {value});
    if (value.type == Type::UQ)
        set(slot + 1, {value, true});
}

void Ssa::begin_if(size_t position, eu::Operand flag)
{
    const Joins &joins = joins_.at(position);
    ifs_.push_back({undo_log_.size(), {}, make_variables(joins.at_end)});
    if (!joins.has_else)
        store(ifs_.back().at_end);
    builder_.begin_if(flag);
}

void Ssa::begin_else()
{
    leave(ifs_.back(), ifs_.back().at_end);
    builder_.flow(Opcode::Else);
}

void Ssa::end_if()
{
    leave(ifs_.back(), ifs_.back().at_end);
    builder_.flow(Opcode::Endif);
    load(ifs_.back().at_end);
    ifs_.pop_back();
}

void Ssa::begin_loop(size_t position)
{
    const Joins &joins = joins_.at(position);
    loops_.push_back({undo_log_.size(), make_variables(joins.at_start), make_variables(joins.at_end)});
    store(loops_.back().at_start);
    builder_.flow(Opcode::Do);
    load(loops_.back().at_start);
}

void Ssa::jump(Opcode break_or_cont)
{
    store(break_or_cont == Opcode::Break ? loops_.back().at_end : loops_.back().at_start);
    builder_.flow(break_or_cont);
    has_jumped_ = true;
}

void Ssa::end_loop()
{
    leave(loops_.back(), loops_.back().at_start);
    builder_.flow(Opcode::While);
    load(loops_.back().at_end);
    loops_.pop_back();
}

void Ssa::set(Slot slot, Content content)
{
    if (!ifs_.empty() || !loops_.empty())
        undo_log_.emplace_back(slot, contents_[slot]);
    contents_[slot] = content;
}

std::vector<Ssa::Variable> Ssa::make_variables(const std::vector<Slot> &slots)
{
    std::vector<Variable> variables;
    for (size_t i = 0; i < slots.size(); i++) {
        const Slot slot = slots[i];
        const bool is_wide =
            slot % 2 == 0 && is_paired_[slot] && i + 1 < slots.size() && slots[i + 1] == slot + 1;
        variables.push_back({slot, program_.new_register(is_wide ? Type::UQ : Type::UD)});
        i += is_wide;
    }
    return variables;
}

void Ssa::store(const std::vector<Variable> &variables)
{
    for (const auto &[slot, reg] : variables)
        builder_.assign(reg, reg.type == Type::UQ ? read(slot, slot + 1) : read(slot));
}

void Ssa::load(const std::vector<Variable> &variables)
{
    for (const auto &[slot, reg] : variables)
        write(slot, builder_.convert(reg.type, reg));
}

// Ends a branch or a loop's body. No slot keeps a value of it: those that are needed leave in the variables.
void Ssa::leave(const Construct &construct, const std::vector<Variable> &variables)
{
    if (!std::exchange(has_jumped_, false))
        store(variables);
    for (; undo_log_.size() > construct.undo_size; undo_log_.pop_back())
        contents_[undo_log_.back().first] = undo_log_.back().second;
}

} // namespace gensw::tgsi
