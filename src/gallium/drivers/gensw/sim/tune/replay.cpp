#include "sim/tune/replay.hpp"

#include <algorithm>
#include <cstring>
#include <string_view>

namespace gensw::sim {
namespace {

// A copy lies within its page as the original does, and has as much room after it as vector reads may touch.
constexpr size_t page_bytes = 4096;

} // namespace

Replay::Replay(const eu::Launch &original)
    : original_(original), buffers_(bound_buffers(original)),
      input_(original.input.begin(), original.input.end()), launch_(original)
{
    for (const Buffer &buffer : buffers_) {
        std::byte *room = storage_.emplace_back(buffer.memory.size + 2 * page_bytes).data();
        copies_.push_back(room + (uintptr_t(buffer.memory.data) - uintptr_t(room)) % page_bytes);
    }
    for (const auto &[input_offset, buffer] : original.pointers) {
        pointers_.push_back({input_offset, {copy_of(buffer), buffer.size}});
        uintptr_t address = 0;
        std::memcpy(&address, &input_[input_offset], sizeof address);
        address += uintptr_t(copy_of(buffer)) - uintptr_t(buffer.data);
        std::memcpy(&input_[input_offset], &address, sizeof address);
    }
    for (const eu::Memory &buffer : original.buffers)
        shader_buffers_.push_back({copy_of(buffer), buffer.size});
    for (const eu::Image &image : original.images)
        images_.emplace_back(image).data = copy_of(memory_of(image));

    launch_.input = input_;
    launch_.pointers = pointers_;
    launch_.buffers = shader_buffers_;
    launch_.images = images_;
}

std::byte *Replay::copy_of(const eu::Memory &memory)
{
    const int32_t index = index_of(buffers_, memory);
    return index == no_buffer ? nullptr : copies_[index];
}

const eu::Launch &Replay::reset(const eu::Size3 &group_size)
{
    for (size_t i = 0; i < buffers_.size(); ++i)
        std::memcpy(copies_[i], buffers_[i].memory.data, buffers_[i].memory.size);
    launch_.group_size = group_size;
    for (unsigned axis = 0; axis < 3; ++axis)
        launch_.group_count[axis] = global_size(original_)[axis] / group_size[axis];
    return launch_;
}

uint64_t Replay::digest() const
{
    uint64_t digest = 0;
    for (size_t i = 0; i < buffers_.size(); ++i) {
        const std::string_view bytes(reinterpret_cast<const char *>(copies_[i]), buffers_[i].memory.size);
        digest = digest * 31 + std::hash<std::string_view>()(bytes);
    }
    return digest;
}

} // namespace gensw::sim
