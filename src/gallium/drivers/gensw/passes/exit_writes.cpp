// Lets all lanes of a divergent loop write what only those that leave it need. The others will write it
// again, and the loop gets by with one mask where it had two. Needs simplified code.
//
//   do; …; (+f) if; mov v g0; break; endif; while   ->   do; …; mov v g0; (+f) if; break; endif; while
#include "passes/passes.hpp"
#include "passes/shapes.hpp"

#include <algorithm>

namespace gensw::passes {

void hoist_exit_writes(Program &program)
{
    const Structure structure(program);
    const Shapes shapes = Shapes::across_group(program, structure);
    for (Position at = 0; at < program.code.size(); at++) {
        const Position loop = structure.loop(at);
        if (program.code[at].op != Opcode::If || !structure.holds_jump(at) || !shapes.diverges(at) ||
            structure.holds_barrier(loop))
            continue;
        const auto only_leaves_loop = [&](const Instruction &write) {
            return write.is_copy() && structure.body(loop).covers(structure.writes(write.dst[0].reg())) &&
                   structure.reads(write.dst[0].reg()).begin >= structure.next(loop);
        };
        const auto branch = program.code.begin() + at,
                   rest = std::find_if_not(branch + 1, program.code.end(), only_leaves_loop);
        if (rest->op != Opcode::Break)
            continue;
        at = Position(rest - program.code.begin());
        std::rotate(branch, branch + 1, rest);
    }
}

} // namespace gensw::passes
