// Sampler views (read-only images), shader images (writable ones) and samplers.
#include "pipe/context.hpp"

#include "util/format/u_format.h"
#include "util/u_inlines.h"

namespace gensw::pipe {
namespace {

eu::Image texel_buffer(const Resource &resource, pipe_format format, uint32_t offset, uint32_t size)
{
    const uint32_t texel_bytes = util_format_get_blocksize(format);
    const eu::Memory range = resource.range(offset, size);
    if (range.size < texel_bytes)
        return {}; // as good as unbound: addressing needs a texel to clamp to
    return {.kind = {uint16_t(format), 1},
            .data = range.data,
            .extent = {uint32_t(range.size / texel_bytes), 1, 1},
            .pitch = {texel_bytes}};
}

// Sampler views and image views name their parts alike.
template <class View>
eu::Image image_of(const Resource &resource, const View &view)
{
    const pipe_texture_target target = resource.target;
    if (target == PIPE_BUFFER)
        return texel_buffer(resource, view.format, view.u.buf.offset, view.u.buf.size);

    const bool is_1d = target == PIPE_TEXTURE_1D || target == PIPE_TEXTURE_1D_ARRAY;
    eu::Image image{.kind = {.format = uint16_t(view.format),
                             .dimensions = uint8_t(is_1d                       ? 1
                                                   : target == PIPE_TEXTURE_3D ? 3
                                                                               : 2),
                             .is_array = target == PIPE_TEXTURE_1D_ARRAY || target == PIPE_TEXTURE_2D_ARRAY},
                    .data = resource.memory.data,
                    .extent = {resource.width0, resource.height0, resource.depth0},
                    .pitch = resource.pitch};
    if (image.kind.is_array) {
        image.data = resource.at(0, 0, view.u.tex.first_layer);
        image.extent[image.kind.dimensions] = view.u.tex.last_layer - view.u.tex.first_layer + 1;
    }
    return image;
}

pipe_sampler_view *create_sampler_view(pipe_context *context, pipe_resource *texture,
                                       const pipe_sampler_view *description)
{
    auto *view = new pipe_sampler_view(*description);
    pipe_reference_init(&view->reference, 1);
    view->context = context;
    view->texture = nullptr;
    pipe_resource_reference(&view->texture, texture);
    return view;
}

void sampler_view_destroy(pipe_context *, pipe_sampler_view *view)
{
    pipe_resource_reference(&view->texture, nullptr);
    delete view;
}

void set_sampler_views(pipe_context *context, pipe_shader_type, unsigned first, unsigned count,
                       unsigned trailing, bool take_ownership, pipe_sampler_view **views)
{
    auto &slots = context_of(context).textures;
    slots.unbind(first, count + trailing);
    for (unsigned i = 0; views && i < count; i++) {
        pipe_sampler_view *view = views[i];
        if (view)
            slots.bind(first + i, image_of(resource_of(view->texture), *view), view->texture);
        if (take_ownership)
            pipe_sampler_view_reference(&view, nullptr);
    }
}

void set_shader_images(pipe_context *context, pipe_shader_type, unsigned first, unsigned count,
                       unsigned trailing, const pipe_image_view *views)
{
    auto &slots = context_of(context).images;
    slots.unbind(first, count + trailing);
    for (unsigned i = 0; views && i < count; i++)
        if (pipe_resource *resource = views[i].resource)
            slots.bind(first + i, image_of(resource_of(resource), views[i]), resource);
}

eu::Addressing addressing_of(unsigned wrap)
{
    switch (wrap) {
    case PIPE_TEX_WRAP_CLAMP_TO_BORDER: return eu::Addressing::ClampToBorder;
    case PIPE_TEX_WRAP_REPEAT: return eu::Addressing::Repeat;
    case PIPE_TEX_WRAP_MIRROR_REPEAT: return eu::Addressing::MirroredRepeat;
    default: return eu::Addressing::ClampToEdge;
    }
}

// Clover makes its sampler states anew for every launch. There are only sixteen, so none is allocated.
constexpr auto sampler_states = [] {
    std::array<eu::Sampler, 16> states;
    for (unsigned i = 0; i < states.size(); i++)
        states[i] = {eu::Addressing(i / 4), bool(i & 2), bool(i & 1)};
    return states;
}();

void *create_sampler_state(pipe_context *, const pipe_sampler_state *state)
{
    const eu::Sampler sampler{.addressing = addressing_of(state->wrap_s),
                              .normalized = !state->unnormalized_coords,
                              .linear = state->mag_img_filter == PIPE_TEX_FILTER_LINEAR};
    return const_cast<eu::Sampler *>(std::ranges::find(sampler_states, sampler));
}

void bind_sampler_states(pipe_context *context, pipe_shader_type, unsigned first, unsigned count,
                         void **states)
{
    auto &slots = context_of(context).samplers;
    slots.unbind(first, count);
    for (unsigned i = 0; states && i < count; i++)
        if (states[i])
            slots.bind(first + i, *static_cast<const eu::Sampler *>(states[i]));
}

} // namespace

void init_image_binding_functions(pipe_context &context)
{
    context.create_sampler_view = create_sampler_view;
    context.sampler_view_destroy = sampler_view_destroy;
    context.set_sampler_views = set_sampler_views;
    context.set_shader_images = set_shader_images;
    context.create_sampler_state = create_sampler_state;
    context.bind_sampler_states = bind_sampler_states;
    context.delete_sampler_state = [](pipe_context *, void *) {};
}

} // namespace gensw::pipe
