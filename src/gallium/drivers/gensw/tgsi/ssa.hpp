#pragma once

#include "tgsi/slots.hpp"

namespace gensw::tgsi {

// Follows which EU value each slot holds, and builds the flow instructions with the variables that stand
// for phis. A slot that was never written holds 0.
class Ssa {
public:
    // The code is as structure_flow() leaves it.
    Ssa(eu::Program &program, eu::Builder &builder, std::span<const Instruction> code);

    bool is_paired(Slot slot) const { return is_paired_[slot]; }

    eu::Operand read(Slot slot);
    eu::Operand read(Slot low, Slot high);
    // A 64-bit value fills this slot and the next.
    void write(Slot slot, eu::Operand value);

    // `position` is that of the TGSI instruction.
    void begin_if(size_t position, eu::Operand flag);
    void begin_else();
    void end_if();
    void begin_loop(size_t position);
    void jump(eu::Opcode break_or_cont);
    void end_loop();

private:
    // A 32-bit value, or one half of a 64-bit value.
    struct Content {
        eu::Operand value = eu::imm(eu::Type::UD, 0);
        bool is_high = false;
    };
    struct Variable {
        Slot slot;
        eu::Operand reg;
    };
    struct Construct {
        size_t undo_size;
        std::vector<Variable> at_start, at_end;
    };

    void set(Slot slot, Content content);
    std::vector<Variable> make_variables(const std::vector<Slot> &slots);
    void store(const std::vector<Variable> &variables);
    void load(const std::vector<Variable> &variables);
    void leave(const Construct &construct, const std::vector<Variable> &variables);

    eu::Program &program_;
    eu::Builder &builder_;
    std::vector<Content> contents_;
    std::vector<bool> is_paired_;
    std::unordered_map<size_t, Joins> joins_;
    std::vector<std::pair<Slot, Content>> undo_log_; // what each write replaced
    std::vector<Construct> ifs_, loops_;
    bool has_jumped_ = false;
};

// The 64-bit value of two 32-bit ones, and the reverse.
eu::Operand join_halves(eu::Builder &builder, eu::Operand low, eu::Operand high);
eu::Operand take_half(eu::Builder &builder, eu::Operand value, bool high);

} // namespace gensw::tgsi
