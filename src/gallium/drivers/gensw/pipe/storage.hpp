// The memory behind a resource.
#pragma once

#include <cstddef>

namespace gensw::pipe {

// Page-aligned, as Clover advertises, and followed by at least `readable_tail` bytes.
class Storage {
public:
    // Lets a vector load that starts inside run past the end.
    static constexpr size_t readable_tail = 64;

    Storage() = default;
    // Throws an Error if the system has no such memory.
    explicit Storage(size_t size);
    Storage(const Storage &) = delete;
    Storage &operator=(const Storage &) = delete;
    ~Storage();

    std::byte *data() const { return data_; }

private:
    void map_huge_pages(size_t size);

    std::byte *data_ = nullptr;
    void *mapping_ = nullptr; // null if `data_` comes from the heap
    size_t mapped_bytes_ = 0;
};

} // namespace gensw::pipe
