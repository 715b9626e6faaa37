#include "passes/explain.hpp"

#include "eu/text.hpp"
#include "passes/shapes.hpp"

#include <fmt/core.h>

namespace gensw::passes {
namespace {

std::string describe(const Layout &layout)
{
    if (layout.packs)
        return fmt::format("{} at a time with the source's own vectors", layout.width);
    if (layout.width == 1)
        return "one work-item at a time";
    const std::string lanes = fmt::format("{} lanes along {}", layout.width, "xyz"[layout.lane_axis]);
    return layout.rows == 1
               ? lanes
               : fmt::format("{} in {} rows along {}", lanes, layout.rows, "xyz"[layout.row_axis]);
}

std::string why_scattered(const Instruction &send, const Shapes &shapes)
{
    const Stride base = shapes.of(send.src[eu::base_source]).lanes,
                 offset = shapes.of(send.src[eu::offset_source]).lanes;
    const int64_t span = int64_t(component_count(send)) * bytes(data_type(send));
    if (send.message.space == Space::Private)
        return offset.is_uniform() ? "" : "lanes index a private array differently";
    if (!base.is_uniform())
        return "its pointer differs by lane and cannot be traced to one argument";
    if (offset.is_constant())
        return std::abs(int64_t(*offset.step)) > span ? fmt::format("lanes lie {} bytes apart", *offset.step)
                                                      : "";
    if (offset.is_linear())
        return "the distance between lanes depends on an argument";
    return offset.step ? "its index may wrap or be clamped, so adjacent lanes are tested for at run time"
                       : "its index is not linear in the work-item's id";
}

} // namespace

std::string explain_speed(const Program &program, const Layout &layout,
                          const std::vector<RankedLayout> &ranking)
{
    std::string text = fmt::format("runs {}. Estimated cycles for a work-item:\n", describe(layout));
    for (const RankedLayout &rival : ranking)
        text += fmt::format("  {:10.2f}  {}\n", rival.cycles_per_item, describe(rival.layout));
    if (program.private_bytes)
        text += fmt::format("keeps {} bytes in private memory: an array is indexed at run time\n",
                            program.private_bytes);

    const Structure structure(program);
    const Shapes shapes(program, structure, layout);
    for (Position at = 0; at < program.code.size(); at++) {
        const Instruction &instruction = program.code[at];
        if (const std::string reason = instruction.has_address() ? why_scattered(instruction, shapes) : "";
            !reason.empty())
            text += fmt::format("{} because {}: {}\n", instruction.writes_memory() ? "scatters" : "gathers",
                                reason, eu::print(instruction));
        if (instruction.op == Opcode::Do && shapes.diverges(at))
            text += "masks a loop because its lanes may leave at different times\n";
    }
    return text;
}

} // namespace gensw::passes
