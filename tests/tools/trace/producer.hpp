// An instrumented program, built with the real ittnotify. `producer NAME` plays one scenario.
#pragma once

#define INTEL_ITTNOTIFY_API_PRIVATE // for overlapped tasks with a clock
#include <ittnotify.h>

bool add_scenario(const char *name, void (*play)());

#define SCENARIO(name)                                                                                       \
    static void play_##name();                                                                               \
    static const bool added_##name = add_scenario(#name, play_##name);                                       \
    static void play_##name()

// Both were made before the collector was loaded.
extern __itt_domain *const domain;
extern __itt_string_handle *const work;

inline __itt_string_handle *name(const char *text)
{
    return __itt_string_handle_create(text);
}

inline __itt_id id(unsigned long long number)
{
    return __itt_id_make(nullptr, number);
}

// Ticks once a microsecond from 0, so that the tests know every duration.
__itt_clock_domain *microseconds();

// Creates the id and makes it a group.
void group(unsigned long long number, const char *text, __itt_id parent = __itt_null);

void begin_at(unsigned long long time, const char *text, __itt_id task = __itt_null,
              __itt_id parent = __itt_null);
void end_at(unsigned long long time);
void join(unsigned long long group_number);

// A task without an id that joins a group.
void member(unsigned long long group_number, const char *text, unsigned long long begin,
            unsigned long long end);

// Tasks called "work", in real time.
void work_for(unsigned task_count);
