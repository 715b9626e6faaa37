// Tidies lowered code: removes the copies around variables and into blocks, and whatever nothing reads.
#include "sim/gen/flow.hpp"
#include "sim/gen/passes.hpp"

#include <algorithm>

namespace gensw::sim {
namespace {

// Makes the operands of `instruction` that name the whole register `from` name the place `to`.
void rename(Instruction &instruction, uint32_t from, const Region &to)
{
    for (Region &source : instruction.src)
        if (source.names(from)) {
            source.value = to.value;
            source.offset += to.offset;
        }
}

void erase_marked(Program &program, const std::vector<bool> &marked)
{
    size_t kept = 0;
    for (size_t at = 0; at < program.code.size(); ++at)
        if (!marked[at])
            program.code[kept++] = program.code[at];
    program.code.resize(kept);
}

bool is_copy_between_like_registers(const Program &program, const Instruction &instruction)
{
    return instruction.is_copy() && program.is_whole(instruction.src[0]) &&
           !instruction.dst.stride == !instruction.src[0].stride;
}

bool has_between(const std::vector<uint32_t> &positions, uint32_t after, uint32_t before)
{
    const auto next = std::ranges::upper_bound(positions, after);
    return next != positions.end() && *next < before;
}

} // namespace

void remove_dead_code(Program &program)
{
    std::vector<uint32_t> readers(program.registers.size());
    for (const Instruction &instruction : program.code)
        for (const Region &source : instruction.src)
            if (source.is_register())
                ++readers[source.reg()];

    std::vector<bool> dead(program.code.size());
    for (size_t at = program.code.size(); at-- > 0;) {
        const Instruction &instruction = program.code[at];
        if (instruction.has_effect() || readers[instruction.dst.reg()])
            continue;
        dead[at] = true;
        for (const Region &source : instruction.src)
            if (source.is_register())
                --readers[source.reg()];
    }
    erase_marked(program, dead);
}

// A variable that some path reads before writing it starts as 0, so that it has a register all along.
void initialise_unwritten(Program &program)
{
    const LaneLiveness liveness(program);
    std::vector<Instruction> zeros;
    for (uint32_t reg = 0; reg < program.registers.size(); ++reg) {
        if (!liveness.is_live_into(reg, 0))
            continue;
        const auto [bytes, is_uniform] = program.registers[reg];
        const auto lanes = uint8_t(is_uniform ? 1 : program.width), size = uint8_t(bytes / lanes);
        const Type type = eu::integer_type(8 * size);
        const Region whole{.file = Region::File::Register,
                           .type = type,
                           .stride = is_uniform ? uint8_t{0} : size,
                           .bytes = bytes,
                           .value = reg};
        zeros.push_back({.lanes = lanes, .dst = whole, .src = {immediate(type, 0)}});
    }
    const auto is_payload = [](const Instruction &instruction) { return instruction.op == Opcode::Payload; };
    program.code.insert(std::ranges::find_if_not(program.code, is_payload), zeros.begin(), zeros.end());
}

//     mov x, variable; add y, x, 1   =>   add y, variable, 1
// if the variable is never written while x is still needed.
void read_variables_in_place(Program &program)
{
    const LaneLiveness liveness(program);
    const std::vector<Uses> uses = find_uses(program);
    std::vector<bool> removed(program.code.size());

    for (uint32_t at = 0; at < program.code.size(); ++at) {
        const Instruction copy = program.code[at];
        if (!is_copy_between_like_registers(program, copy) || !program.is_whole(copy.dst))
            continue;
        const uint32_t value = copy.dst.reg(), variable = copy.src[0].reg();
        const std::vector<uint32_t> &writes = uses[variable].writes, &reads = uses[value].reads;
        if (uses[value].writes.size() > 1 || reads.empty() || writes.size() < 2 ||
            std::ranges::any_of(writes, [&](uint32_t write) { return liveness.is_live_after(value, write); }))
            continue;
        // A uniform write ignores the mask, so it would also hit the lanes that wait on another path.
        if (!copy.dst.stride && has_between(writes, at, reads.back()))
            continue;
        for (const uint32_t read : reads)
            rename(program.code[read], value, copy.src[0]);
        removed[at] = true;
    }
    erase_marked(program, removed);
}

//     add y, x, 1; mov place, y   =>   add place, x, 1
// if only the copy reads y and, where the place is a variable, nothing uses it in between.
void write_results_in_place(Program &program)
{
    const std::vector<Uses> uses = find_uses(program);
    std::vector<bool> removed(program.code.size());

    for (const Block &block : find_blocks(program))
        for (uint32_t at = block.begin; at < block.end; ++at) {
            const Instruction &copy = program.code[at];
            if (!is_copy_between_like_registers(program, copy))
                continue;
            const Uses &value = uses[copy.src[0].reg()], &place = uses[copy.dst.reg()];
            if (value.writes.size() != 1 || value.reads.size() != 1)
                continue;
            const uint32_t origin = value.writes[0];
            Instruction &producer = program.code[origin];
            if (origin < block.begin || origin > at || removed[origin] || !eu::is_alu(producer.op) ||
                has_between(place.reads, origin, at) ||
                (program.is_whole(copy.dst) && has_between(place.writes, origin, at)))
                continue;
            const Type type = producer.dst.type;
            producer.dst = copy.dst;
            producer.dst.type = type;
            removed[at] = true;
        }
    erase_marked(program, removed);
}

} // namespace gensw::sim
