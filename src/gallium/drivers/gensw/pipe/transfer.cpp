// Maps, uploads, copies and fills.
#include "pipe/context.hpp"
#include "sim/simulator.hpp"
#include "trace/markers.hpp"
#include "util/thread_pool.hpp"

#include "util/u_inlines.h"

#include <cstring>

namespace gensw::pipe {
namespace {

// Less than this is done sooner than another thread wakes.
constexpr size_t bytes_per_thread = 512 * 1024;

// Where the rows of a box lie.
template <class Byte>
struct Rows {
    Byte *first;
    size_t row_pitch, slice_pitch;

    Byte *at(size_t row, const pipe_box &box) const
    {
        return first + row % box.height * row_pitch + row / box.height * slice_pitch;
    }
};

template <class Byte = std::byte>
Rows<Byte> rows_of(const Resource &resource, size_t x, size_t y, size_t z)
{
    return {resource.at(x, y, z), resource.pitch[1], resource.pitch[2]};
}

void profile(const char *operation, const pipe_box &box, size_t element_bytes, uint32_t passes)
{
    sim::note_transfer(operation, element_bytes * box.width * box.height * box.depth, passes);
}

// Calls action(row, offset, bytes) on pieces that cover `box`, from several threads if it is large. A piece
// is a whole number of units.
template <class Action>
void for_each_piece(const char *purpose, const pipe_box &box, size_t row_bytes, size_t unit,
                    const Action &action)
{
    const trace::Task task(purpose);
    task.note("bytes", row_bytes * box.height * box.depth);
    const size_t row_units = row_bytes / unit;
    parallel_for(row_units * box.height * box.depth, bytes_per_thread / unit, [&](size_t begin, size_t end) {
        while (begin < end) {
            const size_t column = begin % row_units, count = std::min(row_units - column, end - begin);
            action(begin / row_units, column * unit, count * unit);
            begin += count;
        }
    });
}

void copy_box(Rows<std::byte> target, Rows<const std::byte> source, const pipe_box &box, size_t element_bytes)
{
    profile("copy or upload", box, element_bytes, 2);
    for_each_piece("copy", box, box.width * element_bytes, 1, [&](size_t row, size_t offset, size_t bytes) {
        std::memcpy(target.at(row, box) + offset, source.at(row, box) + offset, bytes);
    });
}

// Copies what is already filled, doubling it until that would outgrow the L1 cache.
void repeat(std::byte *target, size_t bytes, std::span<const std::byte> pattern)
{
    constexpr size_t largest_block = 8192;
    std::memcpy(target, pattern.data(), pattern.size());
    for (size_t done = pattern.size(), block = done; done < bytes;) {
        const size_t count = std::min(block, bytes - done);
        std::memcpy(target + done, target, count);
        done += count;
        block = done <= largest_block ? done : block;
    }
}

void fill_box(const Resource &resource, const pipe_box &box, const void *value, size_t value_bytes)
{
    const std::span pattern(static_cast<const std::byte *>(value), value_bytes);
    profile("fill", box, resource.pitch[0], 1);
    const bool is_one_byte = std::equal(pattern.begin() + 1, pattern.end(), pattern.begin());
    const auto target = rows_of(resource, box.x, box.y, box.z);
    const size_t row_bytes = size_t(box.width) * resource.pitch[0];
    for_each_piece("fill", box, row_bytes, value_bytes, [&](size_t row, size_t offset, size_t bytes) {
        if (is_one_byte)
            std::memset(target.at(row, box) + offset, int(pattern[0]), bytes);
        else
            repeat(target.at(row, box) + offset, bytes, pattern);
    });
}

pipe_box range_box(unsigned offset, unsigned size)
{
    return {.x = int(offset), .width = int(size), .height = 1, .depth = 1};
}

void *map(pipe_context *, pipe_resource *pipe, unsigned, unsigned usage, const pipe_box *box,
          pipe_transfer **transfer)
{
    const trace::Task task("map");
    const Resource &resource = resource_of(pipe);
    profile("read, write or map", *box, resource.pitch[0], 2);
    *transfer = new pipe_transfer{.usage = pipe_map_flags(usage),
                                  .box = *box,
                                  .stride = resource.pitch[1],
                                  .layer_stride = resource.pitch[2]};
    pipe_resource_reference(&(*transfer)->resource, pipe);
    return resource.at(box->x, box->y, box->z);
}

// Clover may pass a context that it has destroyed.
void unmap(pipe_context *, pipe_transfer *transfer)
{
    pipe_resource_reference(&transfer->resource, nullptr);
    delete transfer;
}

void texture_subdata(pipe_context *, pipe_resource *pipe, unsigned, unsigned, const pipe_box *box,
                     const void *data, unsigned row_pitch, unsigned slice_pitch)
{
    const Resource &target = resource_of(pipe);
    copy_box(rows_of(target, box->x, box->y, box->z),
             {static_cast<const std::byte *>(data), row_pitch, slice_pitch}, *box, target.pitch[0]);
}

void buffer_subdata(pipe_context *context, pipe_resource *buffer, unsigned usage, unsigned offset,
                    unsigned size, const void *data)
{
    const pipe_box box = range_box(offset, size);
    texture_subdata(context, buffer, 0, usage, &box, data, 0, 0);
}

void resource_copy_region(pipe_context *, pipe_resource *to, unsigned, unsigned x, unsigned y, unsigned z,
                          pipe_resource *from, unsigned, const pipe_box *box)
{
    const Resource &source = resource_of(from);
    copy_box(rows_of(resource_of(to), x, y, z), rows_of<const std::byte>(source, box->x, box->y, box->z),
             *box, source.pitch[0]);
}

void clear_buffer(pipe_context *, pipe_resource *buffer, unsigned offset, unsigned size, const void *value,
                  int value_bytes)
{
    fill_box(resource_of(buffer), range_box(offset, size), value, value_bytes);
}

void clear_texture(pipe_context *, pipe_resource *texture, unsigned, const pipe_box *box, const void *texel)
{
    fill_box(resource_of(texture), *box, texel, resource_of(texture).pitch[0]);
}

} // namespace

void init_transfer_functions(pipe_context &context)
{
    context.buffer_map = context.texture_map = map;
    context.buffer_unmap = context.texture_unmap = unmap;
    context.transfer_flush_region = [](pipe_context *, pipe_transfer *, const pipe_box *) {};
    context.buffer_subdata = buffer_subdata;
    context.texture_subdata = texture_subdata;
    context.resource_copy_region = resource_copy_region;
    context.clear_buffer = clear_buffer;
    context.clear_texture = clear_texture;
}

} // namespace gensw::pipe
