// Predicates read flag registers, of which there are few. Each `cmp` sets the one that was set longest ago.
// Where a condition is no longer there when a predicate needs it, it is tested again:
//
//     cmp.l c, a, b; sel x, c, p, q      =>   cmp.l.f0.0 null, a, b; (+f0.0) sel x, p, q
//     and c, d, e;   sel x, c, p, q      =>   and c, d, e; cmp.nz.f0.1 null, c, 0; (+f0.1) sel x, p, q
#include "sim/gen/flow.hpp"
#include "sim/gen/passes.hpp"

#include <algorithm>

namespace gensw::sim {
namespace {

class FlagAssigner {
public:
    explicit FlagAssigner(unsigned width) : step_(width > 16 ? 2 : 1) { held_.fill(nothing); }

    void add(Instruction instruction)
    {
        if ((instruction.op == Opcode::Sel || instruction.is_flow()) &&
            instruction.src[0].file != Region::File::Null) {
            instruction.flag = flag_for(instruction);
            instruction.src[0] = {};
        }
        if (instruction.dst.is_register())
            std::ranges::replace(held_, instruction.dst.reg(), nothing);
        if (instruction.op == Opcode::Cmp)
            instruction.flag = take_flag(instruction.dst);
        if (instruction.is_flow())
            held_.fill(nothing);
        code.push_back(instruction);
    }

    std::vector<Instruction> code;

private:
    static constexpr uint32_t nothing = UINT32_MAX;

    uint8_t take_flag(const Region &condition)
    {
        newest_ = (newest_ + step_) % flag_count;
        held_[newest_] = condition.is_register() ? condition.reg() : nothing;
        return newest_;
    }

    uint8_t flag_for(const Instruction &user)
    {
        const Region &condition = user.src[0];
        if (const auto found = std::ranges::find(held_, condition.reg());
            condition.is_register() && found != held_.end())
            return found - held_.begin();
        code.push_back({.op = Opcode::Cmp,
                        .lanes = uint8_t(condition.stride ? condition.bytes / condition.stride : 1),
                        .src = {condition, immediate(boolean_type, 0)},
                        .condition = eu::Condition::Ne,
                        .flag = take_flag(condition),
                        .line = user.line});
        return newest_;
    }

    unsigned step_;
    unsigned newest_ = flag_count - step_;
    std::array<uint32_t, flag_count> held_; // the register whose condition each flag holds
};

} // namespace

void assign_flags(Program &program)
{
    FlagAssigner assigner(program.width);
    for (const Instruction &instruction : program.code)
        assigner.add(instruction);
    program.code = std::move(assigner.code);

    const std::vector<Uses> uses = find_uses(program);
    for (Instruction &instruction : program.code)
        if (instruction.op == Opcode::Cmp && instruction.dst.is_register() &&
            uses[instruction.dst.reg()].reads.empty())
            instruction.dst = {};
}

} // namespace gensw::sim
