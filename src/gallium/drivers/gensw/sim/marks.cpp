#include "sim/marks.hpp"

#include "sim/report/source_marks.hpp"

#include "passes/pipeline.hpp"

#include <algorithm>
#include <optional>

namespace gensw::sim {
namespace {

bool is_volatile_write(const eu::Instruction &send)
{
    return send.is_send(eu::Function::Write) && send.message.space == eu::Space::Global &&
           send.message.is_volatile;
}

std::optional<Mark> mark_of(const eu::Instruction &send)
{
    if (!is_volatile_write(send) || !send.src[eu::base_source].is_immediate() ||
        !MarkAddress::is_mark(send.src[eu::base_source].value))
        return {};
    return MarkAddress::decode(send.src[eu::base_source].value).mark;
}

} // namespace

eu::Program resolve_marks(eu::Program program, bool for_checking)
{
    if (!for_checking && std::ranges::none_of(program.code, is_volatile_write))
        return program;
    for (eu::Instruction &send : program.code)
        send.message.is_volatile |=
            for_checking && send.has_address() && send.message.space != eu::Space::Input;
    passes::prepare(program); // which makes the marks' addresses immediates

    uint32_t site = 0;
    for (eu::Instruction &instruction : program.code) {
        if (mark_of(instruction) == Mark::Line)
            site = uint32_t(instruction.src[eu::data_source].value);
        instruction.line = site ? site : instruction.line;
    }
    std::erase_if(program.code, [&](const eu::Instruction &instruction) {
        const std::optional<Mark> mark = mark_of(instruction);
        return mark && (!for_checking || mark == Mark::Line || mark == Mark::Use);
    });
    return program;
}

} // namespace gensw::sim
