#include "clocks.hpp"

#include "spool_file.hpp"

#include <algorithm>
#include <atomic>
#include <new>

namespace gensw::collector {
namespace {

struct Calibration {
    __itt_clock_info info;
    uint64_t time;
    const Calibration *replaced; // kept, since another thread may still be reading it
};

struct Clock : __itt_clock_domain {
    std::atomic<const Calibration *> calibration = nullptr;
};

std::atomic<Clock *> clocks;

void calibrate(Clock &clock)
{
    __itt_clock_info info{};
    if (clock.fn)
        clock.fn(&info, clock.fn_data);
    clock.info = info;
    clock.calibration = new (std::nothrow) Calibration{info, now(), clock.calibration};
}

} // namespace

__itt_clock_domain *create_clock(__itt_get_clock_info_fn describe, void *data)
{
    auto *clock = new (std::nothrow) Clock{{.fn = describe, .fn_data = data}};
    if (!clock)
        return nullptr;
    calibrate(*clock);
    Clock *first = clocks;
    do
        clock->next = first;
    while (!clocks.compare_exchange_weak(first, clock));
    return clock;
}

void reset_clocks()
{
    for (Clock *clock = clocks; clock; clock = static_cast<Clock *>(clock->next))
        calibrate(*clock);
}

uint64_t stamp_of(const __itt_clock_domain *clock, unsigned long long ticks)
{
    if (ticks == __itt_timestamp_none)
        return 0;
    if (!clock)
        return ticks;
    const Calibration *calibration = static_cast<const Clock *>(clock)->calibration;
    if (!calibration || calibration->info.clock_freq == 0)
        return 0;
    const __int128 elapsed = static_cast<int64_t>(ticks - calibration->info.clock_base);
    const __int128 time = calibration->time + elapsed * 1'000'000'000 / calibration->info.clock_freq;
    return static_cast<uint64_t>(std::clamp<__int128>(time, 1, INT64_MAX));
}

} // namespace gensw::collector
