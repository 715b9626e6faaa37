#include "client.hpp"

#include "pipe/screen.hpp"

#include "tgsi/tgsi_text.h"
#include "util/u_inlines.h"

#include <stdexcept>

namespace {

void keep_message(void *messages, unsigned *, util_debug_type, const char *format, va_list arguments)
{
    char text[1024];
    vsnprintf(text, sizeof text, format, arguments);
    *static_cast<std::string *>(messages) += text;
}

} // namespace

Client::Client() : screen(gensw::pipe::create_screen()), context(screen->context_create(screen, nullptr, 0))
{
    const util_debug_callback callback{.debug_message = keep_message, .data = &messages};
    context->set_debug_callback(context, &callback);
}

Client::~Client()
{
    for (void *state : states_)
        context->delete_compute_state(context, state);
    for (pipe_resource *&resource : resources_)
        pipe_resource_reference(&resource, nullptr);
    context->destroy(context);
    screen->destroy(screen);
}

pipe_resource *Client::create(const pipe_resource &shape)
{
    return resources_.emplace_back(screen->resource_create(screen, &shape));
}

pipe_resource *Client::buffer(const std::vector<uint32_t> &words)
{
    pipe_resource *buffer = create(buffer_shape(4 * words.size()));
    pipe_buffer_write(context, buffer, 0, buffer->width0, words.data());
    return buffer;
}

std::vector<uint32_t> Client::read(pipe_resource *buffer)
{
    std::vector<uint32_t> words(buffer->width0 / 4);
    pipe_buffer_read(context, buffer, 0, buffer->width0, words.data());
    return words;
}

void *Client::load(const std::string &tgsi, unsigned local_bytes, unsigned input_bytes)
{
    const auto tokens = tokens_of(tgsi);
    const pipe_compute_state description{PIPE_SHADER_IR_TGSI, tokens.data(), local_bytes, 0, input_bytes};
    void *state = states_.emplace_back(context->create_compute_state(context, &description));
    context->bind_compute_state(context, state);
    return state;
}

void Client::bind_buffer(unsigned slot, pipe_resource *buffer, unsigned offset)
{
    const pipe_shader_buffer binding{buffer, offset, buffer->width0 - offset};
    context->set_shader_buffers(context, PIPE_SHADER_COMPUTE, slot, 1, &binding, 1);
}

bool Client::launch(const pipe_grid_info &grid)
{
    context->launch_grid(context, &grid);
    pipe_fence_handle *fence = nullptr;
    context->flush(context, &fence, 0);
    const bool succeeded = screen->fence_finish(screen, nullptr, fence, PIPE_TIMEOUT_INFINITE);
    screen->fence_reference(screen, &fence, nullptr);
    return succeeded;
}

std::vector<tgsi_token> tokens_of(const std::string &tgsi)
{
    std::vector<tgsi_token> tokens(1024);
    if (!tgsi_text_translate(tgsi.c_str(), tokens.data(), tokens.size()))
        throw std::runtime_error("Mesa cannot read this TGSI:\n" + tgsi);
    return tokens;
}

pipe_resource buffer_shape(unsigned bytes)
{
    return {.width0 = bytes, .height0 = 1, .depth0 = 1, .array_size = 1, .target = PIPE_BUFFER};
}

pipe_grid_info row_of(unsigned count)
{
    return {.work_dim = 1, .block = {count, 1, 1}, .grid = {1, 1, 1}};
}
