// Finds the buffer that each global address points into, and makes the address that buffer's pointer plus a
// signed 32-bit offset. No buffer reaches 2 GiB, so the low half of the distance is the distance. From here
// on strides hold through any wrap-around of an index, without a check.
//
//   add g2:UQ pointer g1; send g2 0   ->   mov g3:UD g2; sub g4 g3 low(pointer); send pointer g4 binding=0
#include "passes/passes.hpp"
#include "passes/structure.hpp"

#include <algorithm>

namespace gensw::passes {
namespace {

// A position holds the instruction that reads the pointer. Two of them may read the same one.
using Origin = Position;
constexpr Origin not_seen = UINT32_MAX, plain_number = UINT32_MAX - 1, any_buffer = UINT32_MAX - 2;

class Provenance {
public:
    Provenance(const Program &program, const Specialisation &facts)
        : program_(program), facts_(facts), origins_(program.register_count, not_seen)
    {
        for (bool changed = true; std::exchange(changed, false);)
            for (Position at = 0; at < program.code.size(); at++)
                for (const Operand &result : program.code[at].dst) {
                    Origin &known = origins_[result.reg()];
                    const Origin joined = join(known, bits(result.type) == 64 ? derive(at) : plain_number);
                    changed |= joined != std::exchange(known, joined);
                }
    }

    Origin of(const Operand &operand) const
    {
        return operand.is_register() ? origins_[operand.reg()] : plain_number;
    }

    uint16_t binding(const Instruction &read) const
    {
        const auto found = std::ranges::find(facts_.pointers, uint32_t(read.message.displacement),
                                             &Specialisation::Pointer::input_offset);
        const bool is_pointer =
            read.message.space == Space::Input && is_pure(read) && found != facts_.pointers.end();
        return is_pointer ? uint16_t(found - facts_.pointers.begin()) : eu::no_binding;
    }

private:
    Origin join(Origin a, Origin b) const
    {
        if (a == not_seen || b == not_seen)
            return a == not_seen ? b : a;
        if (a == b || a >= any_buffer || b >= any_buffer)
            return a == b ? a : any_buffer;
        const Instruction &x = program_.code[a], &y = program_.code[b];
        return x.op == y.op && x.field == y.field && x.index == y.index && x.message == y.message
                   ? a
                   : any_buffer;
    }

    Origin derive(Position at) const
    {
        const Instruction &instruction = program_.code[at];
        if (instruction.op == Opcode::Payload || binding(instruction) != eu::no_binding)
            return at;
        if (!is_alu(instruction.op))
            return plain_number;
        const Origin a = of(instruction.src[instruction.op == Opcode::Sel]), b = of(instruction.src.back());
        if (instruction.is_copy() || instruction.op == Opcode::Sel)
            return join(a, b);
        if (a == not_seen || b == not_seen)
            return not_seen;
        if (a == plain_number && b == plain_number)
            return plain_number;
        if (instruction.op == Opcode::Add && a == plain_number)
            return b;
        return (instruction.op == Opcode::Add || instruction.op == Opcode::Sub) && b == plain_number
                   ? a
                   : any_buffer;
    }

    const Program &program_;
    const Specialisation &facts_;
    std::vector<Origin> origins_;
};

} // namespace

void bind_buffers(Program &program, const Specialisation &facts)
{
    const Provenance provenance(program, facts);
    rewrite(program, [&](Position, Instruction send, Builder &builder) {
        const Origin origin =
            send.message.space == Space::Global ? provenance.of(send.src[eu::base_source]) : plain_number;
        if (origin < any_buffer) {
            Instruction pointer = program.code[origin];
            pointer.dst = {program.new_register(Type::UQ)};
            builder.append(pointer);
            Operand &base = send.src[eu::base_source], &offset = send.src[eu::offset_source];
            const Operand address = builder.convert(Type::UD, base.as(Type::UQ));
            const Operand distance =
                builder.alu(Opcode::Sub, address, builder.convert(Type::UD, pointer.dst[0]));
            offset = builder.alu(Opcode::Add, distance, offset.as(Type::UD));
            base = pointer.dst[0];
            send.message.binding = provenance.binding(pointer);
        }
        builder.append(std::move(send));
    });
}

} // namespace gensw::passes
