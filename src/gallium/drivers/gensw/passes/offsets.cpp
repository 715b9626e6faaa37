// Writes each offset as a sum of scaled terms, oldest first, and moves its constant into the displacement.
// Neighbouring accesses then share one offset, and what a loop does not change is summed first.
//
//   add g1 i 1; shl g2 g1 2; send base g2   ->   shl g3 i 2; send base g3 disp=4
#include "passes/passes.hpp"
#include "passes/structure.hpp"

#include <algorithm>
#include <map>

namespace gensw::passes {
namespace {

// A constant plus registers times factors, modulo 2^32.
class LinearForm {
public:
    LinearForm(const Structure &structure, const Operand &root) : structure_(structure) { add(root, 1); }

    uint32_t constant = 0;

    // Terms with one factor share a multiplication as long as they belong to one loop.
    Operand build(Builder &builder) const
    {
        Operand sum = imm(Type::UD, 0);
        for (auto term = terms_.begin(); term != terms_.end();) {
            const unsigned depth = std::get<0>(term->first);
            const uint32_t factor = term->second;
            Operand group = imm(Type::UD, 0);
            for (; term != terms_.end() && std::get<0>(term->first) == depth && term->second == factor;
                 ++term)
                group = builder.alu(Opcode::Add, group, reg(Type::UD, std::get<2>(term->first)));
            sum = builder.alu(Opcode::Add, sum, builder.alu(Opcode::Mul, group, imm(Type::UD, factor)));
        }
        return sum;
    }

private:
    void add(const Operand &x, uint32_t factor)
    {
        if (x.is_immediate()) {
            constant += factor * uint32_t(x.value);
            return;
        }
        const Instruction *made = structure_.definition(x);
        if (made && is_integer(made->dst[0].type) && budget_-- > 0 && expand(*made, factor))
            return;
        const Position at = structure_.writes(x.reg()).begin;
        const auto term = terms_.try_emplace({structure_.loop_depth(at), at, x.reg()}).first;
        if ((term->second += factor) == 0)
            terms_.erase(term);
    }

    bool expand(const Instruction &made, uint32_t factor)
    {
        const std::vector<Operand> &src = made.src;
        if (made.op == Opcode::Add || made.op == Opcode::Sub) {
            add(src[0], factor);
            add(src[1], made.op == Opcode::Add ? factor : -factor);
        } else if (made.op == Opcode::Neg) {
            add(src[0], -factor);
        } else if (made.op == Opcode::Mul && src[1].is_immediate()) {
            add(src[0], factor * uint32_t(src[1].value));
        } else if (made.op == Opcode::Shl && src[1].is_immediate()) {
            add(src[0], factor << (src[1].value & 31));
        } else {
            return false;
        }
        return true;
    }

    const Structure &structure_;
    int budget_ = 48; // keeps the pass linear on long chains of sums
    std::map<std::tuple<unsigned, Position, Register>, uint32_t> terms_;
};

} // namespace

void canonicalise_offsets(Program &program)
{
    const Structure structure(program);
    rewrite(program, [&](Position, Instruction send, Builder &builder) {
        if (send.has_address() && !is_pure(send)) {
            Operand &offset = send.src[eu::offset_source];
            const LinearForm form(structure, offset);
            const int64_t displacement = int64_t(send.message.displacement) + int32_t(form.constant);
            offset = form.build(builder);
            if (std::abs(displacement) < eu::displacement_limit)
                send.message.displacement = int32_t(displacement);
            else
                offset = builder.alu(Opcode::Add, offset, imm(Type::UD, form.constant));
        }
        builder.append(std::move(send));
    });
}

} // namespace gensw::passes
