#include "pipe/layer_link.hpp"

#include "pipe/dumps.hpp"
#include "pipe/failure.hpp"

#include "pipe/p_state.h"

#include <cstring>

namespace gensw::pipe {
namespace {

std::atomic<bool> is_linked;
thread_local Pitches current_pitches;

} // namespace

const LayerLink &link_layer()
{
    static constexpr LayerLink link{take_failure, [](Pitches pitches) { current_pitches = pitches; },
                                    dump_kernel};
    is_linked = true;
    return link;
}

bool has_layer()
{
    return is_linked;
}

Pitches user_pitches()
{
    return current_pitches;
}

std::optional<ProgramReference> program_reference(const pipe_compute_state &state)
{
    if (state.ir_type != PIPE_SHADER_IR_NIR_SERIALIZED || !has_layer() ||
        static_cast<const pipe_binary_program_header *>(state.prog)->num_bytes != 0)
        return std::nullopt;
    ProgramReference reference;
    std::memcpy(&reference, state.prog, sizeof reference);
    return reference;
}

} // namespace gensw::pipe
