// The three ways in which a buffer reaches a shader: by address, as BUFFER[n] and as CONST[n].
#include "pipe/context.hpp"

#include "util/u_inlines.h"

#include <cstring>

namespace gensw::pipe {
namespace {

// Whatever its type says, a handle is 8 bytes wide. It holds an offset into the buffer.
void add_address(void *handle, const std::byte *address)
{
    uint64_t value;
    std::memcpy(&value, handle, sizeof value);
    value += uintptr_t(address);
    std::memcpy(handle, &value, sizeof value);
}

void set_global_binding(pipe_context *context, unsigned first, unsigned count, pipe_resource **resources,
                        uint32_t **handles)
{
    auto &slots = context_of(context).globals;
    slots.unbind(first, count);
    for (unsigned i = 0; resources && i < count; i++) {
        if (!resources[i])
            continue;
        const eu::Memory buffer = resource_of(resources[i]).memory;
        add_address(handles[i], buffer.data);
        slots.bind(first + i, {handles[i], buffer}, resources[i]);
    }
}

void set_shader_buffers(pipe_context *context, pipe_shader_type, unsigned first, unsigned count,
                        const pipe_shader_buffer *buffers, unsigned)
{
    auto &slots = context_of(context).buffers;
    for (unsigned i = 0; i < count; i++) {
        if (buffers && buffers[i].buffer) {
            const auto &[resource, offset, size] = buffers[i];
            slots.bind(first + i, resource_of(resource).range(offset, size), resource);
        } else {
            slots.unbind(first + i);
        }
    }
}

// The client may reuse its memory as soon as it is bound.
eu::Memory copy_user_constants(std::vector<std::byte> &copy, const pipe_constant_buffer &constants)
{
    copy.resize(constants.buffer_size + Storage::readable_tail);
    std::memcpy(copy.data(), constants.user_buffer, constants.buffer_size);
    return {copy.data(), constants.buffer_size};
}

void set_constant_buffer(pipe_context *pipe, pipe_shader_type, unsigned slot, bool take_ownership,
                         const pipe_constant_buffer *constants)
{
    Context &context = context_of(pipe);
    if (constants && constants->user_buffer) {
        context.constants.bind(slot, copy_user_constants(context.user_constants[slot], *constants));
    } else if (pipe_resource *resource = constants ? constants->buffer : nullptr) {
        const auto range = resource_of(resource).range(constants->buffer_offset, constants->buffer_size);
        context.constants.bind(slot, range, resource);
        if (take_ownership)
            pipe_resource_reference(&resource, nullptr);
    } else {
        context.constants.unbind(slot);
    }
}

} // namespace

void init_buffer_binding_functions(pipe_context &context)
{
    context.set_global_binding = set_global_binding;
    context.set_shader_buffers = set_shader_buffers;
    context.set_constant_buffer = set_constant_buffer;
    // Clover calls this on every launch, but binds surfaces only for drivers that take native code.
    context.set_compute_resources = [](pipe_context *, unsigned, unsigned, pipe_surface **) {};
}

} // namespace gensw::pipe
