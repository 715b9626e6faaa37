#include "pipe/kernel_cache.hpp"

#include "nir/translate.hpp"
#include "pipe/dumps.hpp"
#include "pipe/layer_link.hpp"
#include "trace/markers.hpp"
#include "util/cache.hpp"
#include "util/debug.hpp"
#include "util/error.hpp"

#include "pipe/p_state.h"
#include "tgsi/tgsi_parse.h"

namespace gensw::pipe {
namespace {

std::string_view bytes_of(const pipe_compute_state &state)
{
    if (state.ir_type == PIPE_SHADER_IR_TGSI) {
        const unsigned count = tgsi_num_tokens(static_cast<const tgsi_token *>(state.prog));
        return {static_cast<const char *>(state.prog), count * sizeof(tgsi_token)};
    }
    if (const auto reference = program_reference(state))
        return {reference->blob, reference->size};
    if (state.ir_type == PIPE_SHADER_IR_NIR_SERIALIZED) {
        const auto *header = static_cast<const pipe_binary_program_header *>(state.prog);
        return {header->blob, header->num_bytes};
    }
    throw Error("a compute state must hold TGSI or serialized NIR");
}

tgsi::Shader shader_of(const pipe_compute_state &state)
{
    if (state.ir_type == PIPE_SHADER_IR_TGSI) {
        tgsi::Shader shader = tgsi::from_tokens(static_cast<const tgsi_token *>(state.prog));
        shader.private_bytes = state.req_private_mem;
        dump_kernel(shader);
        return shader;
    }
    const auto blob = std::as_bytes(std::span(bytes_of(state)));
    if (!has_layer()) // which has every kernel dumped when it is built
        dump_kernel(blob);
    return translate_cached(blob);
}

} // namespace

tgsi::Shader translate_cached(std::span<const std::byte> blob)
{
    const trace::Task task("NIR to TGSI");
    const Digest name = digest("nir-to-tgsi", {blob});
    const auto stored = debugging(Debug::Nir) ? std::nullopt : cache_load(name);
    task.note("cache_hit", stored.has_value());
    if (stored)
        return tgsi::deserialize(*stored);
    tgsi::Shader shader = nir::translate(blob);
    cache_store(name, tgsi::serialize(shader));
    return shader;
}

std::shared_ptr<runtime::Kernel> KernelCache::get(const pipe_compute_state &state)
{
    std::string_view program = bytes_of(state);
    std::string sized_program;
    if (state.req_private_mem)
        program = sized_program = fmt::format("{} {}", state.req_private_mem, program);
    auto kernel = find(program);
    if (!kernel) {
        // Without the lock, so that a slow compilation holds up no other thread.
        kernel = std::make_shared<runtime::Kernel>(with_replacement(shader_of(state)));
        insert(program, kernel);
    }
    return kernel;
}

std::shared_ptr<runtime::Kernel> KernelCache::find(std::string_view program)
{
    const std::lock_guard lock(mutex_);
    const auto found = index_.find(program);
    if (found == index_.end())
        return nullptr;
    entries_.splice(entries_.begin(), entries_, found->second);
    return found->second->kernel;
}

void KernelCache::insert(std::string_view program, std::shared_ptr<runtime::Kernel> kernel)
{
    const std::lock_guard lock(mutex_);
    if (index_.contains(program))
        return;
    evict_idle();
    entries_.push_front({std::string(program), std::move(kernel)});
    index_.emplace(entries_.front().program, entries_.begin());
}

void KernelCache::evict_idle()
{
    size_t idle = 0;
    entries_.remove_if([&](const Entry &entry) {
        return entry.kernel.use_count() == 1 && ++idle >= max_idle && index_.erase(entry.program);
    });
}

} // namespace gensw::pipe
