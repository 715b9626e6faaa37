#include "passes/buffer_uses.hpp"

#include "passes/shapes.hpp"

#include <algorithm>
#include <set>

namespace gensw::passes {
namespace {

using Use = Specialisation::Use;

bool is_tally(const Instruction &send)
{
    return send.is_send(Function::Atomic) && send.message.space == Space::Global && send.dst.empty() &&
           send.message.atomic < eu::AtomicOp::Exchange && is_integer(data_type(send));
}

// Whether an access suits a use, given the buffer's first access.
bool suits(Use use, const Structure &structure, Position at, const Instruction &send,
           const Instruction &first)
{
    if (use == Use::Tallied)
        return is_tally(send) && send.message.atomic == first.message.atomic &&
               data_type(send) == data_type(first);
    // Writing one place again and again is only cheap in the cache.
    const Operand &offset = send.src[eu::offset_source];
    return send.is_send(Function::Write) && !send.message.is_volatile && offset.is_register() &&
           structure.loop(structure.writes(offset.reg()).begin) == structure.loop(at);
}

} // namespace

void confirm_buffer_uses(const Program &program, Specialisation &facts)
{
    const Structure structure(program);
    for (size_t binding = 0; binding < facts.pointers.size(); binding++) {
        Use &use = facts.pointers[binding].use;
        const eu::Message own{.space = Space::Global, .binding = uint16_t(binding)};
        const Instruction *first = nullptr;
        for (Position at = 0; at < program.code.size() && use != Use::Plain; at++) {
            const Instruction &send = program.code[at];
            if (!send.has_address() || !facts.may_alias(own, send.message))
                continue;
            first = first ? first : &send;
            if (send.message.binding != binding || !suits(use, structure, at, send, *first))
                use = Use::Plain;
        }
        use = first ? use : Use::Plain;
    }
}

bool may_tally(const Program &program)
{
    return std::ranges::any_of(program.code, is_tally);
}

std::vector<uint32_t> find_stride_arguments(const Program &program)
{
    const Structure structure(program);
    const Shapes shapes(program, structure, {.width = 2});
    std::set<uint32_t> offsets;
    for (const Instruction &product : program.code)
        for (size_t n = 0; n < 2 && product.op == Opcode::Mul && product.dst[0].type == Type::UD; n++) {
            const Instruction *factor = structure.definition(product.src[n]);
            const Stride other = shapes.of(product.src[1 - n]).lanes;
            if (factor && factor->message.space == Space::Input && is_pure(*factor) && other.is_constant() &&
                !other.is_uniform())
                offsets.insert(uint32_t(factor->message.displacement));
        }
    return {offsets.begin(), offsets.end()};
}

} // namespace gensw::passes
