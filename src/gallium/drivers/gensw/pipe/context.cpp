#include "pipe/context.hpp"

namespace gensw::pipe {
namespace {

void destroy(pipe_context *context)
{
    delete &context_of(context);
}

void set_debug_callback(pipe_context *context, const util_debug_callback *callback)
{
    context->debug = callback ? *callback : util_debug_callback{};
}

} // namespace

std::shared_ptr<Failure> Context::report(const std::exception &error)
{
    unsigned id = 0;
    _util_debug_message(&debug, &id, UTIL_DEBUG_TYPE_ERROR, "gensw: %s", error.what());
    return report_failure(error);
}

pipe_context *create_context(pipe_screen *screen, void *client_data, unsigned)
{
    auto *context = new Context{};
    context->screen = screen;
    context->priv = client_data;
    context->destroy = destroy;
    context->set_debug_callback = set_debug_callback;
    init_buffer_binding_functions(*context);
    init_image_binding_functions(*context);
    init_compute_functions(*context);
    init_transfer_functions(*context);
    init_fence_functions(*context);
    init_query_functions(*context);
    return context;
}

} // namespace gensw::pipe
