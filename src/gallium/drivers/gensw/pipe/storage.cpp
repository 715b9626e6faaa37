#include "pipe/storage.hpp"

#include "util/error.hpp"

#include "util/u_math.h"

#include <sys/mman.h>

#include <atomic>
#include <cstdlib>

namespace gensw::pipe {
namespace {

constexpr size_t page_bytes = 4096;
constexpr size_t huge_page_bytes = 2 << 20;

// Inside huge pages equal offsets fall into equal sets of the L2 cache, so a[i], b[i] and c[i] would evict
// each other. Successive buffers therefore start on different pages of the span that those sets cover.
size_t next_stagger()
{
    constexpr unsigned pages_in_span = 32, coprime_step = 5;
    static std::atomic<unsigned> count;
    return count++ * coprime_step % pages_in_span * page_bytes;
}

} // namespace

Storage::Storage(size_t size)
{
    const size_t padded = align64(size + readable_tail, page_bytes);
    if (size >= huge_page_bytes)
        map_huge_pages(padded);
    else
        data_ = static_cast<std::byte *>(std::aligned_alloc(page_bytes, padded));
    if (!data_)
        throw Error("out of memory for a buffer or image of {} bytes", size);
}

Storage::~Storage()
{
    if (mapping_)
        munmap(mapping_, mapped_bytes_);
    else
        std::free(data_);
}

void Storage::map_huge_pages(size_t size)
{
    const size_t stagger = next_stagger();
    mapped_bytes_ = huge_page_bytes + stagger + size;
    void *mapping = mmap(nullptr, mapped_bytes_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return;
    mapping_ = mapping;
    auto *first_huge_page = reinterpret_cast<std::byte *>(align64(uintptr_t(mapping), huge_page_bytes));
    madvise(first_huge_page, stagger + size, MADV_HUGEPAGE);
    data_ = first_huge_page + stagger;
}

} // namespace gensw::pipe
