// Histograms and counters without contention: each thread applies a buffer's atomics to a tally of its own,
// with no lock, and adds that to the buffer when it is done.
#pragma once

#include "eu/launch.hpp"

namespace gensw::runtime {

struct Tally {
    uint16_t binding = eu::no_binding;
    eu::AtomicOp operation = eu::AtomicOp::Add;
    eu::Type type = eu::Type::UD;
};

using Tallies = std::array<Tally, 4>; // the unused ones have no binding

// One thread's tallies, and its copy of the input that points at them.
class ThreadTallies {
public:
    static size_t bytes_needed(const Tallies &tallies, const eu::Launch &launch);

    ThreadTallies(const Tallies &tallies, const eu::Launch &launch, std::byte *memory);
    ~ThreadTallies();

    const std::byte *input() const { return input_; }

private:
    const Tallies &tallies_;
    const eu::Launch &launch_;
    const std::byte *input_;
    std::array<std::byte *, std::tuple_size_v<Tallies>> copies_{};
};

} // namespace gensw::runtime
