// Memory, transfers and queries. The large sizes are shared between threads.
#include "client.hpp"

#include "util/u_inlines.h"

#include "support/unit.hpp"

#include <numeric>
#include <set>

namespace {

using Words = std::vector<uint32_t>;

Words counting(size_t count)
{
    Words words(count);
    std::iota(words.begin(), words.end(), 1);
    return words;
}

const char *address_of(Client &client, pipe_resource *buffer)
{
    pipe_transfer *transfer = nullptr;
    const void *address = pipe_buffer_map(client.context, buffer, PIPE_MAP_READ, &transfer);
    pipe_buffer_unmap(client.context, transfer);
    return static_cast<const char *>(address);
}

} // namespace

TEST(buffers_are_page_aligned_and_large_ones_staggered)
{
    Client client;
    std::set<uintptr_t> places_in_huge_page;
    for (const unsigned size : {1, 4096, 100000, 4 << 20, 4 << 20, 4 << 20}) {
        const volatile char *address = address_of(client, client.create(buffer_shape(size)));
        assert_int_equal(uintptr_t(address) % 4096, 0);
        [[maybe_unused]] const char last_readable = address[size + 63];
        if (size == 4 << 20)
            places_in_huge_page.insert(uintptr_t(address) % (2 << 20));
    }
    assert_int_equal(places_in_huge_page.size(), 3);
}

TEST(a_resource_beyond_the_limit_is_refused)
{
    Client client;
    assert_null(client.create(buffer_shape(1u << 31)));
    assert_null(client.create({.width0 = 16384,
                               .height0 = 16384,
                               .depth0 = 1,
                               .array_size = 4,
                               .format = PIPE_FORMAT_R32_FLOAT,
                               .target = PIPE_TEXTURE_2D_ARRAY}));
}

TEST(user_memory_is_used_in_place_at_any_alignment)
{
    Client client;
    char text[] = "abcdef";
    const pipe_resource shape = buffer_shape(4);
    pipe_resource *buffer = client.screen->resource_from_user_memory(client.screen, &shape, text + 1);
    client.context->clear_buffer(client.context, buffer, 1, 2, "-", 1);
    pipe_resource_reference(&buffer, nullptr);
    assert_string_equal(text, "ab--ef");
}

TEST(fills_repeat_a_pattern_over_just_their_range)
{
    Client client;
    for (const unsigned pattern_words : {1, 3, 32}) {
        for (const unsigned repeats : {1, 5, 300001 / int(pattern_words)}) {
            const Words pattern = counting(pattern_words);
            Words expected(pattern_words * (repeats + 2), 77);
            pipe_resource *buffer = client.buffer(expected);
            client.context->clear_buffer(client.context, buffer, 4 * pattern_words,
                                         4 * pattern_words * repeats, pattern.data(), int(4 * pattern_words));
            for (size_t i = pattern_words; i < expected.size() - pattern_words; i++)
                expected[i] = pattern[i % pattern_words];
            assert_true(client.read(buffer) == expected);
        }
    }
}

TEST(copies_move_just_their_range)
{
    Client client;
    for (const int count : {1, 1000003}) {
        Words expected(count + 4);
        pipe_resource *from = client.buffer(counting(count + 4)), *to = client.buffer(expected);
        const pipe_box box{.x = 12, .width = 4 * count, .height = 1, .depth = 1};
        client.context->resource_copy_region(client.context, to, 0, 4, 0, 0, from, 0, &box);
        std::iota(expected.begin() + 1, expected.begin() + 1 + count, 4);
        assert_true(client.read(to) == expected);
    }
}

TEST(boxes_of_a_texture_are_uploaded_copied_and_filled)
{
    constexpr unsigned width = 301, height = 203, depth = 9;
    const pipe_resource shape{.width0 = width,
                              .height0 = height,
                              .depth0 = depth,
                              .array_size = 1,
                              .format = PIPE_FORMAT_R32_UINT,
                              .target = PIPE_TEXTURE_3D};
    Client client;
    pipe_context *context = client.context;
    pipe_resource *from = client.create(shape), *to = client.create(shape);
    const pipe_box whole{0, 0, 0, width, height, depth}, part{3, 2, 1, 290, 200, 7};
    const Words padded = counting(400 * 300 * depth);
    const uint32_t background = 0x01020304;
    context->texture_subdata(context, from, 0, PIPE_MAP_WRITE, &whole, padded.data(), 4 * 400, 4 * 400 * 300);
    context->clear_texture(context, to, 0, &whole, &background);
    context->resource_copy_region(context, to, 0, 1, 1, 2, from, 0, &part);

    pipe_transfer *transfer = nullptr;
    const auto *texels =
        static_cast<uint32_t *>(context->texture_map(context, to, 0, PIPE_MAP_READ, &whole, &transfer));
    for (unsigned i = 0; i < width * height * depth; i++) {
        const unsigned x = i % width, y = i / width % height, z = i / width / height;
        const bool is_copied = x - 1 < 290 && y - 1 < 200 && z - 2 < 7;
        assert_int_equal(texels[x + (y * transfer->stride + z * transfer->layer_stride) / 4],
                         is_copied ? padded[x + 2 + (y + 1) * 400 + (z - 1) * 400 * 300] : background);
    }
    context->texture_unmap(context, transfer);
}

TEST(a_timestamp_query_reads_the_screens_clock)
{
    Client client;
    pipe_context *context = client.context;
    pipe_query *query = context->create_query(context, PIPE_QUERY_TIMESTAMP, 0);
    const uint64_t before = client.screen->get_timestamp(client.screen);
    context->end_query(context, query);
    const uint64_t after = client.screen->get_timestamp(client.screen);
    pipe_query_result result;
    assert_true(context->get_query_result(context, query, false, &result));
    assert_in_range(result.u64, before, after);
    context->destroy_query(context, query);
}
