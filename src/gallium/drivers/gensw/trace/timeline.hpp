// Tasks and counters in modelled time, on tracks that are not the host's threads.
#pragma once

#include <cstdint>
#include <mutex>
#include <string_view>

namespace gensw::trace {

// One run of a model; make it only if enabled(). Cycle 0 is the moment of construction or, if that is later,
// the end of the previous run. Timelines share their tracks, so a second one waits for the first to go.
class Timeline {
public:
    explicit Timeline(double cycles_per_second);

    // In any order, but the tasks of one track must not overlap.
    void task(std::string_view track, std::string_view name, uint64_t begin_cycle, uint64_t end_cycle);

    void counter(std::string_view name, uint64_t cycle, double value);

private:
    uint64_t time_of(uint64_t cycle);

    std::lock_guard<std::mutex> turn_;
    double nanoseconds_per_cycle_;
    uint64_t origin_;
};

} // namespace gensw::trace
