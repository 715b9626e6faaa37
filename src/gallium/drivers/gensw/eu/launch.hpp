// Everything that an executor needs besides the program. It owns nothing.
#pragma once

#include "eu/image.hpp"
#include "eu/ir.hpp"

#include <cstddef>
#include <span>

namespace gensw::eu {

// Offsets into a buffer are signed 32-bit numbers. The slack lets an address be split into an offset and
// a displacement of at most that size without either wrapping.
inline constexpr uint32_t displacement_limit = 1u << 24;
inline constexpr uint32_t max_buffer_bytes = (1u << 31) - 4 * displacement_limit;

struct Memory {
    std::byte *data = nullptr;
    uint64_t size = 0;
};

// An 8-byte slot of the input that points into a known buffer.
struct PointerArgument {
    uint32_t input_offset = 0;
    Memory buffer; // the whole allocation, also for a sub-buffer
};

struct Launch {
    uint32_t work_dim = 1;
    Size3 group_size{1, 1, 1};
    Size3 group_count{1, 1, 1};
    uint32_t argument_local_bytes = 0;
    std::span<const std::byte> input;
    std::span<const PointerArgument> pointers;
    std::span<const Memory> buffers;   // TGSI's BUFFER[n]
    std::span<const Memory> constants; // TGSI's CONST[n]
    std::span<const Image> textures;
    std::span<const Image> images;
    std::span<const Sampler> samplers;

    // Counts the textures first, then the images.
    const Image &image(size_t n) const
    {
        return n < textures.size() ? textures[n] : images[n - textures.size()];
    }
};

} // namespace gensw::eu
