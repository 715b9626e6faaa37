// Buffers and textures. Both are linear: a map returns the memory that kernels use.
#pragma once

#include "eu/launch.hpp"
#include "pipe/storage.hpp"

#include "pipe/p_state.h"

namespace gensw::pipe {

struct Resource : pipe_resource {
    Storage storage; // empty if the memory is the user's
    eu::Memory memory;
    eu::Size3 pitch; // bytes from one element to the next along x, y and z

    std::byte *at(size_t x, size_t y, size_t z) const
    {
        return memory.data + x * pitch[0] + y * pitch[1] + z * pitch[2];
    }

    // The part of that range of bytes which exists.
    eu::Memory range(uint64_t offset, uint64_t size) const;
};

inline const Resource &resource_of(const pipe_resource *resource)
{
    return *static_cast<const Resource *>(resource);
}

// Keeps a resource alive.
class ResourceReference {
public:
    ResourceReference() = default;
    ResourceReference(ResourceReference &&other) noexcept { std::swap(resource_, other.resource_); }
    ~ResourceReference() { reset(nullptr); }

    void reset(pipe_resource *resource);
    explicit operator bool() const { return resource_; }

private:
    pipe_resource *resource_ = nullptr;
};

} // namespace gensw::pipe
