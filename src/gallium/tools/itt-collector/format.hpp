// The spool: what the collector writes and the trace reader reads.
//
// A spool is a folder with a file for each process. A file is a FileHeader, padded to a page, and then
// chunks. A chunk belongs to one thread: a ChunkHeader, then records up to the first whose size is 0. A
// record is a RecordHeader, the optional parts that it announces, in their order, and a payload.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>

namespace gensw::spool {

inline constexpr const char *folder_variable = "GENSW_TRACE_DIR";
inline constexpr const char *file_suffix = ".itt";

inline constexpr uint64_t file_magic = 0x5454495753'4e4547;  // "GENSWITT"
inline constexpr uint64_t chunk_magic = 0x4b48435753'4e4547; // "GENSWCHK"
inline constexpr uint32_t format_version = 1;
inline constexpr uint32_t page_bytes = 4096;
inline constexpr uint32_t max_payload_bytes = 64 << 10;

// Times are nanoseconds of CLOCK_MONOTONIC, which all processes share.
struct ProcessKey {
    uint64_t pid = 0;
    uint64_t start_time = 0;
    auto operator<=>(const ProcessKey &) const = default;
};

struct FileHeader {
    uint64_t magic = file_magic;
    uint32_t version = format_version;
    uint32_t forking_thread = 0;
    ProcessKey process;
    ProcessKey parent;        // null unless the process is a fork that still has its parent's ids
    uint32_t exited = 0;      // set by exit()
    uint32_t write_error = 0; // the errno that stopped the recording
    char program[64] = {};
};

struct ChunkHeader {
    uint64_t magic = chunk_magic;
    uint32_t bytes = 0; // whole pages, with this header
    uint32_t thread = 0;
};

enum class Kind : uint8_t {
    define_name, // `name` now stands for the payload; `domain` is the counter's domain or the track's group
    name_thread,
    ignore_thread,
    set_track, // `name` is the track, or 0 for the thread itself
    id_create,
    id_destroy,
    group,
    task_begin,
    task_end,
    overlapped_begin,
    overlapped_end,
    region_begin,
    region_end,
    frame_begin,
    frame_end,
    frame_submit, // the payload is the end time
    relation,     // `detail` is an __itt_relation from `id` to `other`
    relation_to_current,
    marker,
    metadata,    // `detail` is a ValueType; `scope` applies if there is no id
    counter_set, // `detail` is a ValueType
    counter_add, // the payload is an int64_t
    pause,
    resume,
    detach,
};

// __itt_metadata_type, and text.
enum class ValueType : uint8_t { unknown, u64, s64, u32, s32, u16, s16, f32, f64, text };

constexpr size_t size_of(ValueType type)
{
    constexpr size_t sizes[] = {0, 8, 8, 4, 4, 2, 2, 4, 8, 1};
    return type <= ValueType::text ? sizes[static_cast<size_t>(type)] : 0;
}

// __itt_scope
enum class Scope : uint8_t { unknown, global, process, thread, task, marker };

struct Id {
    uint64_t d1 = 0, d2 = 0, d3 = 0;
    bool operator==(const Id &) const = default;
    explicit operator bool() const { return (d1 | d2 | d3) != 0; }
};

enum Flag : uint8_t {
    has_id = 1,
    has_other = 2,
    has_stamp = 4, // a time that the program gave, in place of the time of the call
    hidden = 8,    // recorded during a pause, only to keep track of state
};

struct RecordHeader {
    uint32_t
        bytes; // stored last, so that a record is whole or absent; the next one starts at a multiple of 8
    Kind kind;
    uint8_t flags;
    uint8_t detail;
    Scope scope;
    uint32_t domain; // names are numbered from 1 in each file, and 0 is none
    uint32_t name;
    uint64_t time;
};

// A record, unpacked.
struct Event {
    Kind kind;
    uint8_t detail = 0;
    Scope scope = Scope::unknown;
    bool hidden = false;
    uint32_t domain = 0;
    uint32_t name = 0;
    Id id;
    Id other;
    uint64_t stamp = 0;
    const void *payload = nullptr;
    size_t payload_bytes = 0;
};

constexpr size_t round_up(size_t bytes, size_t unit)
{
    return (bytes + unit - 1) / unit * unit;
}

} // namespace gensw::spool
