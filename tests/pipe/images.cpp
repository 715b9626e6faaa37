// Textures and images in hand-written TGSI.
#include "client.hpp"

#include "util/u_inlines.h"

#include "support/unit.hpp"

#include <drm_fourcc.h>

namespace {

using Words = std::vector<uint32_t>;

constexpr pipe_resource three_layers{.width0 = 2,
                                     .height0 = 1,
                                     .depth0 = 1,
                                     .array_size = 3,
                                     .format = PIPE_FORMAT_R16G16_UINT,
                                     .target = PIPE_TEXTURE_1D_ARRAY};
constexpr pipe_box all_layers{.width = 2, .height = 1, .depth = 3};

// Red counts the texels from 1, and green is ten times that.
pipe_resource *counting_texture(Client &client)
{
    const uint16_t texels[] = {1, 10, 2, 20, 3, 30, 4, 40, 5, 50, 6, 60};
    pipe_resource *texture = client.create(three_layers);
    client.context->texture_subdata(client.context, texture, 0, PIPE_MAP_WRITE, &all_layers, texels, 8, 8);
    return texture;
}

std::string refusal(const std::string &body)
{
    Client client;
    assert_null(
        client.load("COMP\nDCL TEMP[0]\nDCL SAMP[0]\nDCL SVIEW[0], 2D, FLOAT\nDCL SVIEW[1], CUBE, FLOAT\n" +
                    body + "\nEND"));
    return client.messages;
}

} // namespace

TEST(a_view_of_some_layers_is_sampled_fetched_and_measured)
{
    Client client;
    pipe_context *context = client.context;
    client.load(R"(COMP
        DCL SVIEW[1], 1D_ARRAY, UINT
        DCL SAMP[0]
        DCL BUFFER[0]
        DCL TEMP[0]
        IMM[0] UINT32 {0, 16, 32, 1}
        IMM[1] FLT32 {1.75, 7.0, 0.0, 0.0}
        SAMPLE TEMP[0], IMM[1], SVIEW[1], SAMP[0]
        STORE BUFFER[0].xyzw, IMM[0].xxxx, TEMP[0]
        SAMPLE_I TEMP[0], IMM[0].wxxx, SVIEW[1].yxww
        STORE BUFFER[0].xyzw, IMM[0].yyyy, TEMP[0]
        SVIEWINFO TEMP[0].xy, IMM[0].xxxx, SVIEW[1]
        STORE BUFFER[0].xy, IMM[0].zzzz, TEMP[0]
        END)");
    pipe_resource *out = client.buffer(Words(10));
    client.bind_buffer(0, out);
    assert_false(client.launch(row_of(1)));
    assert_contains(client.messages, "texture 1 is not bound");

    const pipe_sampler_view last_two{.format = three_layers.format,
                                     .u = {.tex = {.first_layer = 1, .last_layer = 2}}};
    pipe_sampler_view *view = context->create_sampler_view(context, counting_texture(client), &last_two);
    context->set_sampler_views(context, PIPE_SHADER_COMPUTE, 1, 1, 0, true, &view);
    const pipe_sampler_state repeating{.wrap_s = PIPE_TEX_WRAP_REPEAT};
    void *sampler = context->create_sampler_state(context, &repeating);
    context->bind_sampler_states(context, PIPE_SHADER_COMPUTE, 0, 1, &sampler);
    assert_true(client.launch(row_of(1)));
    assert_true(client.read(out) == (Words{6, 60, 0, 1, 40, 4, 1, 1, 2, 2}));
}

TEST(a_range_of_a_buffer_is_loaded_and_stored_as_texels)
{
    Client client;
    client.load(R"(COMP
        DCL SV[0], THREAD_ID
        DCL IMAGE[0], BUFFER, PIPE_FORMAT_R8G8B8A8_UINT, WR
        DCL TEMP[0..1]
        LOAD TEMP[0], IMAGE[0], SV[0], BUFFER, PIPE_FORMAT_R8G8B8A8_UINT
        RESQ TEMP[1].x, IMAGE[0], BUFFER, PIPE_FORMAT_R8G8B8A8_UINT
        UMUL TEMP[0], TEMP[0], TEMP[1].xxxx
        STORE IMAGE[0], SV[0], TEMP[0], BUFFER, PIPE_FORMAT_R8G8B8A8_UINT
        END)");
    pipe_resource *texels = client.buffer({1, 0x01020390, 0x04050607, 1});
    const pipe_image_view middle{
        .resource = texels, .format = PIPE_FORMAT_R8G8B8A8_UINT, .u = {.buf = {4, 8}}};
    client.context->set_shader_images(client.context, PIPE_SHADER_COMPUTE, 0, 1, 0, &middle);
    assert_true(client.launch(row_of(3)));
    assert_true(client.read(texels) == (Words{1, 0x020406ff, 0x080a0c0e, 1}));
}

TEST(the_opcodes_of_opengl_name_texture_and_sampler_at_once)
{
    Client client;
    pipe_context *context = client.context;
    client.load(R"(COMP
        DCL SAMP[0]
        DCL SVIEW[0], 1D_ARRAY, UINT
        DCL BUFFER[0]
        DCL TEMP[0]
        IMM[0] UINT32 {0, 8, 16, 1}
        IMM[1] FLT32 {0.75, 2.0, 0.0, 0.0}
        TEX TEMP[0], IMM[1], SAMP[0], 1D_ARRAY
        STORE BUFFER[0].xy, IMM[0].xxxx, TEMP[0]
        TXF TEMP[0], IMM[0].xwxx, SAMP[0], 1D_ARRAY
        STORE BUFFER[0].xy, IMM[0].yyyy, TEMP[0]
        TXQ TEMP[0], IMM[0].xxxx, SAMP[0], 1D_ARRAY
        STORE BUFFER[0].xy, IMM[0].zzzz, TEMP[0]
        END)");
    pipe_resource *out = client.buffer(Words(6));
    client.bind_buffer(0, out);
    const pipe_sampler_view whole{.format = three_layers.format, .u = {.tex = {.last_layer = 2}}};
    pipe_sampler_view *view = context->create_sampler_view(context, counting_texture(client), &whole);
    context->set_sampler_views(context, PIPE_SHADER_COMPUTE, 0, 1, 0, true, &view);
    const pipe_sampler_state repeating{.wrap_s = PIPE_TEX_WRAP_REPEAT};
    void *sampler = context->create_sampler_state(context, &repeating);
    context->bind_sampler_states(context, PIPE_SHADER_COMPUTE, 0, 1, &sampler);
    assert_true(client.launch(row_of(1)));
    assert_true(client.read(out) == (Words{6, 60, 3, 30, 2, 3}));
}

TEST(a_register_chooses_among_images)
{
    Client client;
    client.load(R"(COMP
        DCL SV[0], THREAD_ID
        DCL IMAGE[0..1], BUFFER, PIPE_FORMAT_R32_UINT, WR
        DCL BUFFER[0]
        DCL ADDR[0]
        DCL TEMP[0..1]
        IMM[0] UINT32 {0, 4, 0, 0}
        UARL ADDR[0].x, SV[0]
        LOAD TEMP[0], IMAGE[ADDR[0].x], IMM[0].xxxx, BUFFER, PIPE_FORMAT_R32_UINT
        STORE IMAGE[ADDR[0].x], IMM[0].xxxx, SV[0], BUFFER, PIPE_FORMAT_R32_UINT
        UMUL TEMP[1].x, SV[0], IMM[0].yyyy
        STORE BUFFER[0].x, TEMP[1].xxxx, TEMP[0]
        END)");
    pipe_resource *texels = client.buffer({70, 80}), *out = client.buffer({9, 9, 9});
    client.bind_buffer(0, out);
    const pipe_image_view each[] = {
        {.resource = texels, .format = PIPE_FORMAT_R32_UINT, .u = {.buf = {0, 4}}},
        {.resource = texels, .format = PIPE_FORMAT_R32_UINT, .u = {.buf = {4, 4}}}};
    client.context->set_shader_images(client.context, PIPE_SHADER_COMPUTE, 0, 2, 0, each);
    assert_true(client.launch(row_of(3)));
    assert_true(client.read(out) == (Words{70, 80, 0}));
    assert_true(client.read(texels) == (Words{0, 1}));
}

TEST(wrong_image_operands_are_refused)
{
    assert_contains(refusal("SAMPLE TEMP[0], TEMP[0], SAMP[0], SVIEW[0]"),
                    "operand 3 of SAMPLE must be an SVIEW");
    assert_contains(refusal("SAMPLE_I TEMP[0], SVIEW[0], SVIEW[0]"), "operand 2 of SAMPLE_I must be a value");
    assert_contains(refusal("SAMPLE_I TEMP[0], TEMP[0], SVIEW[1]"), "CUBE images are not supported");
}

TEST(the_one_layout_is_linear)
{
    const Client client;
    pipe_screen *screen = client.screen;
    const uint64_t modifiers[] = {I915_FORMAT_MOD_Y_TILED, DRM_FORMAT_MOD_LINEAR};
    assert_null(screen->resource_create_with_modifiers(screen, &three_layers, modifiers, 1));
    pipe_resource *texture = screen->resource_create_with_modifiers(screen, &three_layers, modifiers, 2);
    uint64_t modifier = DRM_FORMAT_MOD_INVALID;
    assert_true(screen->resource_get_param(screen, nullptr, texture, 0, 0, 0, PIPE_RESOURCE_PARAM_MODIFIER, 0,
                                           &modifier));
    assert_int_equal(modifier, DRM_FORMAT_MOD_LINEAR);
    pipe_resource_reference(&texture, nullptr);
}
