// An image as a launch binds it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace gensw::eu {

// The part that compiled code is specialised on. Its bytes are hashed, so it has no padding.
struct ImageKind {
    uint16_t format = 0; // a pipe_format
    uint8_t dimensions = 2;
    bool is_array = false;

    unsigned axes() const { return dimensions + is_array; }
    bool operator==(const ImageKind &) const = default;
};

struct Image {
    ImageKind kind;
    std::byte *data = nullptr;
    std::array<uint32_t, 3> extent{1, 1, 1};
    std::array<uint32_t, 3> pitch{}; // bytes from one texel to the next along each axis
};

} // namespace gensw::eu
