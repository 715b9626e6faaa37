#include "pipe/layer_link.hpp"

#include "nir/translate.hpp"
#include "pipe/dumps.hpp"
#include "pipe/failure.hpp"
#include "pipe/kernel_cache.hpp"
#include "runtime/listing.hpp"
#include "tgsi/text.hpp"
#include "util/debug.hpp"

#include "pipe/p_state.h"

#include <cstring>

namespace gensw::pipe {
namespace {

std::atomic<bool> is_linked;
thread_local Pitches current_pitches;

template <class Action>
std::optional<std::invoke_result_t<Action>> unless_it_fails(Action action)
try {
    return action();
} catch (const std::exception &error) {
    warn(error.what());
    return {};
}

std::optional<std::string> listing(std::span<const std::byte> serialized_nir, std::string_view stage)
{
    return unless_it_fails([&] {
        std::string nir;
        const tgsi::Shader shader = nir::translate(serialized_nir, &nir);
        return stage == "nir"    ? nir
               : stage == "tgsi" ? tgsi::print(shader)
                                 : runtime::Listing(shader).stage(stage);
    });
}

std::optional<uint32_t> private_bytes(std::span<const std::byte> serialized_nir)
{
    return unless_it_fails([&] { return translate_cached(serialized_nir).private_bytes; });
}

} // namespace

const LayerLink &link_layer()
{
    static constexpr LayerLink link{take_failure, [](Pitches pitches) { current_pitches = pitches; },
                                    dump_kernel, listing, private_bytes};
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
