// Commands are synchronous, so a fence has nothing to wait for. It only says whether they succeeded.
#include "pipe/context.hpp"
#include "pipe/screen.hpp"

struct pipe_fence_handle {
    bool succeeded;
};

namespace gensw::pipe {
namespace {

constinit pipe_fence_handle succeeded{true}, failed{false};

// A failed launch fails the next fence, unless the caller has learnt of it through take_failure().
void flush(pipe_context *pipe, pipe_fence_handle **fence, unsigned)
{
    if (!fence)
        return;
    Context &context = context_of(pipe);
    const std::lock_guard lock(context.failure_mutex);
    const auto failure = std::move(context.launch_failure);
    *fence = failure && !failure->is_taken ? &failed : &succeeded;
}

void fence_reference(pipe_screen *, pipe_fence_handle **target, pipe_fence_handle *fence)
{
    *target = fence;
}

bool fence_finish(pipe_screen *, pipe_context *, pipe_fence_handle *fence, uint64_t)
{
    return fence->succeeded;
}

} // namespace

void init_fence_functions(pipe_screen &screen)
{
    screen.fence_reference = fence_reference;
    screen.fence_finish = fence_finish;
}

void init_fence_functions(pipe_context &context)
{
    context.flush = flush;
    context.memory_barrier = context.texture_barrier = [](pipe_context *, unsigned) {};
}

} // namespace gensw::pipe
