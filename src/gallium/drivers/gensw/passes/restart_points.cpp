// A tile can start its segment again until it has written to memory. It should not once it has run a loop,
// nor on a test that some iteration is bound to fail: a loop's exit, or a bound that the loop moves.
#include "passes/segments.hpp"
#include "passes/shapes.hpp"

#include <algorithm>

namespace gensw::passes {
namespace {

std::vector<bool> find_exit_flags(const Program &program, const Structure &structure)
{
    std::vector<bool> decides_exit(program.register_count);
    for (auto at = Position(program.code.size()); at-- > 0;) {
        const Instruction &instruction = program.code[at];
        const bool passes_on = is_alu(instruction.op) && instruction.dst[0].type == Type::Flag &&
                               decides_exit[instruction.dst[0].reg()];
        if (passes_on || structure.holds_jump(at))
            for (const Operand &source : instruction.src)
                if (source.is_register())
                    decides_exit[source.reg()] = true;
    }
    return decides_exit;
}

// Whether a comparison sets something from outside the loop against something that counts in it. Only the
// id-like side may move: `x + k < width` holds in most tiles, `k != id` in none.
bool has_fixed_bound(const Instruction &instruction, const Structure &structure, Position loop,
                     const std::vector<bool> &follows_id)
{
    return std::ranges::any_of(instruction.src, [&](const Operand &source) {
        if (!source.is_register())
            return true;
        const Instruction *made = structure.definition(source);
        const bool is_argument = made && made->message.space == Space::Input;
        return is_argument || (structure.writes(source.reg()).end <= loop && !follows_id[source.reg()]);
    });
}

std::vector<bool> find_id_followers(const Program &program)
{
    std::vector<bool> follows_id(program.register_count);
    for (const Instruction &instruction : program.code) {
        if (reads_item_id(instruction) || std::ranges::any_of(instruction.src, [&](Operand source) {
                return source.is_register() && follows_id[source.reg()];
            }))
            for (const Operand &result : instruction.dst)
                follows_id[result.reg()] = true;
    }
    return follows_id;
}

} // namespace

std::vector<Restart> find_restart_points(const Program &program, const Structure &structure)
{
    const std::vector<Range> segments = find_segments(program, structure);
    const std::vector<bool> decides_exit = find_exit_flags(program, structure),
                            follows_id = find_id_followers(program);
    const bool keeps_private_memory = has_barriers(program);
    const auto is_lasting = [&](const Instruction &instruction) {
        return instruction.writes_memory() &&
               (instruction.message.space != Space::Private || keeps_private_memory);
    };

    std::vector<Restart> restarts(program.code.size());
    for (const Range segment : segments) {
        Range first_loop;
        for (Position at = segment.begin; at < segment.end; at++) {
            const Instruction &instruction = program.code[at];
            const Position end = instruction.op == Opcode::Do ? structure.next(at) : at + 1;
            if (std::any_of(program.code.begin() + at, program.code.begin() + end, is_lasting))
                break;
            if (instruction.op == Opcode::Do && first_loop.empty())
                first_loop = {at, end};
            const bool may_fail_late =
                instruction.op == Opcode::Cmp &&
                (decides_exit[instruction.dst[0].reg()] ||
                 !has_fixed_bound(instruction, structure, first_loop.begin, follows_id));
            restarts[at] = first_loop.empty() || (first_loop.contains(at) && !may_fail_late)
                               ? Restart::Freely
                               : Restart::Rarely;
        }
    }
    return restarts;
}

} // namespace gensw::passes
