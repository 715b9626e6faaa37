#include "runtime/scratch.hpp"

#include "util/error.hpp"

#include <atomic>
#include <sys/mman.h>

namespace gensw::runtime {

// It stands at the start of the memory that it describes.
struct ScratchMemory::Mapping {
    size_t size;
};

namespace {

// A page lies before and after each thread's part, which also forgives kernels that read a little too far.
constexpr size_t page = 4096;
constexpr size_t largest_kept = 64 << 20;

std::atomic<ScratchMemory::Mapping *> spare{nullptr};

void release(ScratchMemory::Mapping *mapping)
{
    if (mapping)
        munmap(mapping, mapping->size);
}

} // namespace

ScratchMemory::ScratchMemory(size_t bytes_per_thread, unsigned threads)
    : mapping_(spare.exchange(nullptr)), stride_((bytes_per_thread / page + 2) * page)
{
    const size_t size = 2 * page + stride_ * threads;
    if (mapping_ && mapping_->size >= size)
        return;
    release(mapping_);
    void *memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        throw Error("there is no room for its {} bytes of private and local memory", size);
    mapping_ = new (memory) Mapping{size};
}

ScratchMemory::~ScratchMemory()
{
    release(mapping_->size > largest_kept ? mapping_ : spare.exchange(mapping_));
}

std::byte *ScratchMemory::for_thread(unsigned thread) const
{
    return reinterpret_cast<std::byte *>(mapping_) + 2 * page + stride_ * thread;
}

} // namespace gensw::runtime
