#include "handles.hpp"

#include <atomic>
#include <cstring>
#include <functional>
#include <string_view>

namespace gensw::collector {
namespace {

// Many programs create a handle for every event, so even this takes no lock.
template <class Handle, size_t bucket_count>
class HandleTable {
public:
    template <class Matches, class Make>
    Handle *find_or_add(std::string_view text, Matches matches, Make make)
    {
        std::atomic<Handle *> &bucket = buckets_[std::hash<std::string_view>()(text) % bucket_count];
        Handle *first = bucket.load(std::memory_order_acquire);
        Handle *added = nullptr; // lost if another thread adds the same text at the same moment
        do {
            for (Handle *handle = first; handle; handle = handle->next)
                if (matches(*handle))
                    return handle;
            if (!added && !(added = make()))
                return nullptr;
            added->next = first;
        } while (!bucket.compare_exchange_weak(first, added, std::memory_order_acq_rel));
        return added;
    }

private:
    std::atomic<Handle *> buckets_[bucket_count] = {};
};

constinit HandleTable<__itt_domain, 256> domains;
constinit HandleTable<__itt_string_handle, 1 << 16> strings;
constinit HandleTable<Counter, 1024> counters;

} // namespace

__itt_domain *create_domain(const char *name)
{
    // Version 3.18 crashes on a null domain.
    const char *text = name ? name : "";
    return domains.find_or_add(
        text, [&](const __itt_domain &domain) { return !std::strcmp(domain.nameA, text); },
        [&] { return new (std::nothrow) __itt_domain{.flags = 1, .nameA = strdup(text)}; });
}

__itt_string_handle *create_string(const char *text)
{
    if (!text)
        return nullptr;
    return strings.find_or_add(
        text, [&](const __itt_string_handle &string) { return !std::strcmp(string.strA, text); },
        [&] { return new (std::nothrow) __itt_string_handle{.strA = strdup(text)}; });
}

Counter *create_counter(const char *name, const char *domain, int type)
{
    if (!name)
        return nullptr;
    const char *domain_text = domain ? domain : "";
    const auto matches = [&](const Counter &counter) {
        return counter.type == type && !std::strcmp(counter.name, name) &&
               !std::strcmp(counter.domain, domain_text);
    };
    return counters.find_or_add(name, matches, [&] {
        return new (std::nothrow) Counter{.name = strdup(name), .domain = strdup(domain_text), .type = type};
    });
}

__itt_track_group *create_track_group(__itt_string_handle *name, __itt_track_group_type type)
{
    return new (std::nothrow) __itt_track_group{.name = name, .tgtype = type};
}

__itt_track *create_track(__itt_track_group *group, __itt_string_handle *name, __itt_track_type type)
{
    return new (std::nothrow) __itt_track{.name = name, .group = group, .ttype = type};
}

uint32_t name_of(const Counter *counter)
{
    if (!counter)
        return 0;
    const uint32_t number = known_name(counter->extra2);
    return number ? number
                  : define_name(counter->extra2, counter->name, name_of(create_string(counter->domain)));
}

uint32_t name_of(const __itt_track *track)
{
    if (!track)
        return 0;
    if (const uint32_t number = known_name(track->extra2))
        return number;
    const uint32_t group = track->group ? name_of(track->group->name) : 0;
    return define_name(track->extra2, track->name ? track->name->strA : "track", group);
}

} // namespace gensw::collector
