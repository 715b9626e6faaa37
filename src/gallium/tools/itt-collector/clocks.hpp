// The program's own clocks. A clock's base is tied to the moment at which its callback reported it.
#pragma once

#include <cstdint>
#include <ittnotify.h>

namespace gensw::collector {

__itt_clock_domain *create_clock(__itt_get_clock_info_fn describe, void *data);

// Asks every clock for its frequency and base again.
void reset_clocks();

// In the spool's time, or 0 for "now". Without a clock, ticks are those of __itt_get_timestamp.
uint64_t stamp_of(const __itt_clock_domain *clock, unsigned long long ticks);

} // namespace gensw::collector
