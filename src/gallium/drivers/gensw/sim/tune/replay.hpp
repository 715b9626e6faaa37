#pragma once

#include "sim/machine/grid.hpp"

namespace gensw::sim {

// A launch on copies of its buffers and images.
class Replay {
public:
    explicit Replay(const eu::Launch &original);
    Replay(const Replay &) = delete;
    Replay &operator=(const Replay &) = delete;

    // Makes the copies as the originals are, and cuts the same range of work-items into other groups.
    const eu::Launch &reset(const eu::Size3 &group_size);

    // Of everything that a kernel can write.
    uint64_t digest() const;

private:
    std::byte *copy_of(const eu::Memory &memory);

    const eu::Launch &original_;
    std::vector<Buffer> buffers_;
    std::vector<std::vector<std::byte>> storage_;
    std::vector<std::byte *> copies_;

    std::vector<std::byte> input_;
    std::vector<eu::PointerArgument> pointers_;
    std::vector<eu::Memory> shader_buffers_;
    std::vector<eu::Image> images_;
    eu::Launch launch_;
};

} // namespace gensw::sim
