#include "runtime/tallies.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <limits>

namespace gensw::runtime {
namespace {

using eu::AtomicOp;

size_t padded(size_t bytes)
{
    return (bytes / 128 + 1) * 128;
}

template <class T>
T identity(AtomicOp operation)
{
    using limits = std::numeric_limits<T>;
    return operation == AtomicOp::And   ? T(-1)
           : operation == AtomicOp::Min ? limits::max()
           : operation == AtomicOp::Max ? limits::min()
                                        : 0;
}

template <class T>
void apply(AtomicOp operation, std::atomic_ref<T> total, T part)
{
    switch (operation) {
    case AtomicOp::Add: total += part; break;
    case AtomicOp::And: total &= part; break;
    case AtomicOp::Or: total |= part; break;
    case AtomicOp::Xor: total ^= part; break;
    default:
        for (T old = total; !total.compare_exchange_weak(
                 old, operation == AtomicOp::Min ? std::min(old, part) : std::max(old, part));) {
        }
    }
}

// Calls visit(words of the buffer, words of the copy).
void with_words(eu::Type type, const eu::Memory &buffer, std::byte *copy, auto visit)
{
    const auto as = [&]<class T>(T) {
        visit(std::span(reinterpret_cast<T *>(buffer.data), buffer.size / sizeof(T)),
              reinterpret_cast<T *>(copy));
    };
    switch (type) {
    case eu::Type::D: return as(INT32_MAX);
    case eu::Type::UD: return as(UINT32_MAX);
    case eu::Type::Q: return as(INT64_MAX);
    default: return as(UINT64_MAX);
    }
}

} // namespace

size_t ThreadTallies::bytes_needed(const Tallies &tallies, const eu::Launch &launch)
{
    size_t bytes = 0;
    for (const Tally &tally : tallies)
        bytes += tally.binding == eu::no_binding ? 0 : padded(launch.pointers[tally.binding].buffer.size);
    return bytes ? bytes + padded(launch.input.size()) : 0;
}

ThreadTallies::ThreadTallies(const Tallies &tallies, const eu::Launch &launch, std::byte *memory)
    : tallies_(tallies), launch_(launch), input_(launch.input.data())
{
    if (tallies[0].binding == eu::no_binding)
        return;
    std::ranges::copy(launch.input, memory);
    input_ = memory;
    std::byte *next = memory + padded(launch.input.size());
    for (size_t n = 0; n < tallies.size() && tallies[n].binding != eu::no_binding; n++) {
        const eu::PointerArgument &argument = launch.pointers[tallies[n].binding];
        copies_[n] = next;
        next += padded(argument.buffer.size);
        with_words(tallies[n].type, argument.buffer, copies_[n], [&]<class T>(std::span<T> totals, T *parts) {
            std::fill_n(parts, totals.size(), identity<T>(tallies[n].operation));
        });
        std::byte *pointer = nullptr;
        std::memcpy(&pointer, memory + argument.input_offset, sizeof pointer);
        pointer = copies_[n] + (pointer - argument.buffer.data);
        std::memcpy(memory + argument.input_offset, &pointer, sizeof pointer);
    }
}

ThreadTallies::~ThreadTallies()
{
    for (size_t n = 0; n < copies_.size() && copies_[n]; n++) {
        const Tally &tally = tallies_[n];
        with_words(tally.type, launch_.pointers[tally.binding].buffer, copies_[n],
                   [&]<class T>(std::span<T> totals, T *parts) {
                       for (size_t word = 0; word < totals.size(); word++)
                           if (parts[word] != identity<T>(tally.operation))
                               apply(tally.operation, std::atomic_ref(totals[word]), parts[word]);
                   });
    }
}

} // namespace gensw::runtime
