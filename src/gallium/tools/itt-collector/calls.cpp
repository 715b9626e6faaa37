// The ITT calls, each turned into an event. What an event means is the trace reader's business.
#include "calls.hpp"

#include "clocks.hpp"
#include "handles.hpp"
#include "pause.hpp"
#include "spool_file.hpp"

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <cstring>

namespace gensw::collector {
namespace {

using spool::Kind;
using spool::Scope;
using spool::ValueType;
using Domain = const __itt_domain *;
using Name = __itt_string_handle *;
using Clock = __itt_clock_domain *;
using Ticks = unsigned long long;

spool::Id id_of(const __itt_id &id)
{
    return {id.d1, id.d2, id.d3};
}

// An enumerator that is out of range becomes 0, "unknown".
uint8_t narrow(int value)
{
    return value > 0 && value <= UINT8_MAX ? value : 0;
}

// Most calls have an _ex form, with a clock and a time after the domain. This is the plain form of one.
template <auto call>
constexpr auto plain = nullptr;
template <class... Rest, void (*call)(Domain, Clock, Ticks, Rest...)>
constexpr auto plain<call> = +[](Domain domain, Rest... rest) { call(domain, nullptr, 0, rest...); };

template <Kind kind>
void control()
{
    submit({.kind = kind});
}

template <Kind kind>
void control_scoped(int scope)
{
    constexpr int host_scope = 1;
    if (scope & host_scope)
        control<kind>();
}

void name_thread(const char *name)
{
    submit({.kind = Kind::name_thread, .name = name_of(create_string(name))});
}

void set_track(__itt_track *track)
{
    submit({.kind = Kind::set_track, .name = name_of(track)});
}

template <Kind kind>
void begin(Domain domain, Clock clock, Ticks ticks, __itt_id id, __itt_id parent, Name name)
{
    submit({.kind = kind,
            .domain = name_of(domain),
            .name = name_of(name),
            .id = id_of(id),
            .other = id_of(parent),
            .stamp = stamp_of(clock, ticks)});
}

void begin_function(Domain domain, Clock clock, Ticks ticks, __itt_id id, __itt_id parent, void *function)
{
    char name[32];
    std::snprintf(name, sizeof name, "function %p", function);
    begin<Kind::task_begin>(domain, clock, ticks, id, parent, create_string(name));
}

template <Kind kind>
void with_id(Domain domain, Clock clock, Ticks ticks, __itt_id id)
{
    submit({.kind = kind, .domain = name_of(domain), .id = id_of(id), .stamp = stamp_of(clock, ticks)});
}

void end_task(Domain domain, Clock clock, Ticks ticks)
{
    submit({.kind = Kind::task_end, .domain = name_of(domain), .stamp = stamp_of(clock, ticks)});
}

template <Kind kind>
void frame(Domain domain, const __itt_id *id)
{
    with_id<kind>(domain, nullptr, 0, id ? *id : __itt_null);
}

void submit_frame(Domain domain, const __itt_id *id, Ticks begin, Ticks end)
{
    const uint64_t end_time = end == __itt_timestamp_none ? now() : end;
    submit({.kind = Kind::frame_submit,
            .domain = name_of(domain),
            .id = id_of(id ? *id : __itt_null),
            .stamp = stamp_of(nullptr, begin),
            .payload = &end_time,
            .payload_bytes = sizeof end_time});
}

void relate(Domain, Clock, Ticks, __itt_id head, int relation, __itt_id tail)
{
    submit({.kind = Kind::relation, .detail = narrow(relation), .id = id_of(head), .other = id_of(tail)});
}

void relate_current(Domain, Clock, Ticks, int relation, __itt_id tail)
{
    submit({.kind = Kind::relation_to_current, .detail = narrow(relation), .other = id_of(tail)});
}

void mark(Domain domain, Clock clock, Ticks ticks, __itt_id id, Name name, int scope)
{
    submit({.kind = Kind::marker,
            .scope = Scope{narrow(scope)},
            .domain = name_of(domain),
            .name = name_of(name),
            .id = id_of(id),
            .stamp = stamp_of(clock, ticks)});
}

// Metadata goes to an id or to a scope.
void aim(spool::Event &event, const __itt_id &id)
{
    event.id = id_of(id);
    event.scope = Scope::task;
}

void aim(spool::Event &event, int scope)
{
    event.scope = Scope{narrow(scope)};
}

template <class Target>
void add_values(Domain domain, Target target, Name key, int type, size_t count, const void *values)
{
    if (count == 0)
        return;
    const size_t bytes = std::min<size_t>(count, spool::max_payload_bytes) * size_of(ValueType{narrow(type)});
    spool::Event event{.kind = Kind::metadata,
                       .detail = values ? narrow(type) : uint8_t{0},
                       .domain = name_of(domain),
                       .name = name_of(key),
                       .payload = values,
                       .payload_bytes = values ? bytes : 0};
    aim(event, target);
    submit(event);
}

// Programs say "up to the terminator" with a length of -1, and some with 0.
template <class Target>
void add_text(Domain domain, Target target, Name key, const char *text, size_t length)
{
    const size_t bytes = text ? strnlen(text, std::min<size_t>(length - 1, spool::max_payload_bytes) + 1) : 0;
    const ValueType type = text ? ValueType::text : ValueType::unknown;
    spool::Event event{.kind = Kind::metadata,
                       .detail = static_cast<uint8_t>(type),
                       .domain = name_of(domain),
                       .name = name_of(key),
                       .payload = text,
                       .payload_bytes = bytes};
    aim(event, target);
    submit(event);
}

void add_formatted(Domain domain, __itt_id id, Name format, va_list arguments)
{
    char text[1024] = "";
    if (format)
        std::vsnprintf(text, sizeof text, format->strA, arguments);
    add_text(domain, id, format, text, 0);
}

void add_formatted_to_current(Domain domain, Name format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_formatted(domain, __itt_null, format, arguments);
    va_end(arguments);
}

void add_formatted_to_id(Domain domain, __itt_id id, Name format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_formatted(domain, id, format, arguments);
    va_end(arguments);
}

Counter *create_plain_counter(const char *name, const char *domain)
{
    return create_counter(name, domain, __itt_metadata_u64);
}

Counter *create_counter_in(Domain domain, const char *name, int type)
{
    return create_counter(name, domain ? domain->nameA : nullptr, type);
}

void set_counter_at(const Counter *counter, Clock clock, Ticks ticks, const void *value)
{
    // The static part leaves the type of a plain counter unknown.
    const int given = counter && counter->type ? counter->type : int{__itt_metadata_u64};
    const uint8_t type = value ? narrow(given) : 0;
    submit({.kind = Kind::counter_set,
            .detail = type,
            .name = name_of(counter),
            .stamp = stamp_of(clock, ticks),
            .payload = value,
            .payload_bytes = size_of(ValueType{type})});
}

void set_counter(const Counter *counter, const void *value)
{
    set_counter_at(counter, nullptr, 0, value);
}

void add_to_counter(uint32_t domain, uint32_t name, uint64_t amount)
{
    submit({.kind = Kind::counter_add,
            .domain = domain,
            .name = name,
            .payload = &amount,
            .payload_bytes = sizeof amount});
}

template <int sign>
void move_counter(const Counter *counter, unsigned long long amount)
{
    add_to_counter(0, name_of(counter), sign * amount);
}

template <int sign>
void step_counter(const Counter *counter)
{
    move_counter<sign>(counter, 1);
}

template <int sign>
void move_named_counter(Domain domain, Name name, unsigned long long amount)
{
    add_to_counter(name_of(domain), name_of(name), sign * amount);
}

template <int sign>
void step_named_counter(Domain domain, Name name)
{
    move_named_counter<sign>(domain, name, 1);
}

struct Call {
    template <class Function>
    Call(std::string_view name, Function *function) : name(name), function(reinterpret_cast<void *>(function))
    {
    }

    std::string_view name;
    void *function;
};

} // namespace

void *find_call(std::string_view name)
{
    const Call calls[] = {
        {"__itt_domain_create", create_domain},
        {"__itt_string_handle_create", create_string},
        {"__itt_pause", &control<Kind::pause>},
        {"__itt_resume", &control<Kind::resume>},
        {"__itt_pause_scoped", &control_scoped<Kind::pause>},
        {"__itt_resume_scoped", &control_scoped<Kind::resume>},
        {"__itt_detach", &control<Kind::detach>},
        {"__itt_thread_ignore", &control<Kind::ignore_thread>},
        {"__itt_thread_set_name", name_thread},

        {"__itt_get_timestamp", now},
        {"__itt_clock_domain_create", create_clock},
        {"__itt_clock_domain_reset", reset_clocks},
        {"__itt_track_group_create", create_track_group},
        {"__itt_track_create", create_track},
        {"__itt_set_track", set_track},

        {"__itt_id_create", plain<with_id<Kind::id_create>>},
        {"__itt_id_create_ex", &with_id<Kind::id_create>},
        {"__itt_id_destroy", plain<with_id<Kind::id_destroy>>},
        {"__itt_id_destroy_ex", &with_id<Kind::id_destroy>},
        {"__itt_task_group", plain<begin<Kind::group>>},
        {"__itt_relation_add", plain<relate>},
        {"__itt_relation_add_ex", relate},
        {"__itt_relation_add_to_current", plain<relate_current>},
        {"__itt_relation_add_to_current_ex", relate_current},

        {"__itt_task_begin", plain<begin<Kind::task_begin>>},
        {"__itt_task_begin_ex", &begin<Kind::task_begin>},
        {"__itt_task_begin_fn", plain<begin_function>},
        {"__itt_task_begin_fn_ex", begin_function},
        {"__itt_task_end", plain<end_task>},
        {"__itt_task_end_ex", end_task},
        {"__itt_task_begin_overlapped", plain<begin<Kind::overlapped_begin>>},
        {"__itt_task_begin_overlapped_ex", &begin<Kind::overlapped_begin>},
        {"__itt_task_end_overlapped", plain<with_id<Kind::overlapped_end>>},
        {"__itt_task_end_overlapped_ex", &with_id<Kind::overlapped_end>},
        {"__itt_region_begin", plain<begin<Kind::region_begin>>},
        {"__itt_region_end", plain<with_id<Kind::region_end>>},
        {"__itt_frame_begin_v3", &frame<Kind::frame_begin>},
        {"__itt_frame_end_v3", &frame<Kind::frame_end>},
        {"__itt_frame_submit_v3", submit_frame},
        {"__itt_marker", plain<mark>},
        {"__itt_marker_ex", mark},

        {"__itt_metadata_add", &add_values<__itt_id>},
        {"__itt_metadata_add_with_scope", &add_values<int>},
        {"__itt_metadata_str_add", &add_text<__itt_id>},
        {"__itt_metadata_str_add_with_scope", &add_text<int>},
        {"__itt_formatted_metadata_add", add_formatted_to_current},
        {"__itt_formatted_metadata_add_overlapped", add_formatted_to_id},

        {"__itt_counter_create", create_plain_counter},
        {"__itt_counter_create_typed", create_counter},
        {"__itt_counter_create_v3", create_counter_in},
        {"__itt_counter_set_value", set_counter},
        {"__itt_counter_set_value_v3", set_counter},
        {"__itt_counter_set_value_ex", set_counter_at},
        {"__itt_counter_inc", &step_counter<1>},
        {"__itt_counter_dec", &step_counter<-1>},
        {"__itt_counter_inc_delta", &move_counter<1>},
        {"__itt_counter_dec_delta", &move_counter<-1>},
        {"__itt_counter_inc_v3", &step_named_counter<1>},
        {"__itt_counter_dec_v3", &step_named_counter<-1>},
        {"__itt_counter_inc_delta_v3", &move_named_counter<1>},
        {"__itt_counter_dec_delta_v3", &move_named_counter<-1>},
    };
    const Call *call = std::ranges::find(calls, name, &Call::name);
    return call == std::end(calls) ? nullptr : call->function;
}

} // namespace gensw::collector
