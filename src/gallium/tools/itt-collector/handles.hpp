// Domains, strings, counters and tracks. The program keeps pointers to them, so they are never freed.
// Those that a module made before it loaded us have the same layouts and work alike.
#pragma once

#include "abi.hpp"
#include "recorder.hpp"

#include <ittnotify.h>

namespace gensw::collector {

// The same text gives the same handle.
__itt_domain *create_domain(const char *name);
__itt_string_handle *create_string(const char *text);
Counter *create_counter(const char *name, const char *domain, int type);

__itt_track_group *create_track_group(__itt_string_handle *name, __itt_track_group_type type);
__itt_track *create_track(__itt_track_group *group, __itt_string_handle *name, __itt_track_type type);

// A handle's number in this process's file; 0 for a null handle.
inline uint32_t name_of(void *const &slot, const char *text)
{
    const uint32_t number = known_name(slot);
    return number ? number : define_name(slot, text);
}

inline uint32_t name_of(const __itt_domain *domain)
{
    return domain ? name_of(domain->extra2, domain->nameA) : 0;
}

inline uint32_t name_of(const __itt_string_handle *string)
{
    return string ? name_of(string->extra2, string->strA) : 0;
}

uint32_t name_of(const Counter *counter);
uint32_t name_of(const __itt_track *track);

} // namespace gensw::collector
