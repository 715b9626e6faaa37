// Puts what is known of the launch in the place of the instructions that would read it.
#include "passes/passes.hpp"
#include "passes/structure.hpp"

#include <algorithm>

namespace gensw::passes {

void apply_launch_facts(Program &program, const Specialisation &facts)
{
    if (facts.group_size[0])
        program.required_group_size = facts.group_size;
    for (Instruction &read : program.code) {
        if (read.message.space != Space::Input || !is_pure(read) || bits(read.dst[0].type) != 32)
            continue;
        const auto word = std::ranges::find(facts.known_words, uint32_t(read.message.displacement),
                                            &Specialisation::Word::input_offset);
        if (word != facts.known_words.end())
            read = {.op = Opcode::Mov,
                    .dst = read.dst,
                    .src = {imm(read.dst[0].type, word->value)},
                    .line = read.line};
    }
}

} // namespace gensw::passes
