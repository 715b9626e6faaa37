// A run as the program meant it: ids are resolved, begins have met their ends, and counters have values.
#pragma once

#include "itt-collector/format.hpp"

#include <deque>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

namespace gensw::reader {

// Each distinct text once. Number 0 is the missing name.
class Texts {
public:
    Texts() { texts_.emplace_back("(unnamed)"); }

    uint32_t intern(const std::string &text)
    {
        const auto [entry, added] = numbers_.try_emplace(text, texts_.size());
        if (added)
            texts_.push_back(text);
        return entry->second;
    }

    const std::vector<std::string> &all() const { return texts_; }
    const std::string &operator[](uint32_t number) const { return texts_[number]; }

private:
    std::vector<std::string> texts_;
    std::unordered_map<std::string, uint32_t> numbers_;
};

// A thread or a track.
struct Lane {
    uint32_t pid = 0;
    uint32_t tid = 0;
    uint32_t name = 0;
};

enum class ItemKind : uint8_t {
    none, // an id that nothing has taken, or something that began during a pause
    group,
    task,
    overlapped_task,
    region,
    frame,
    marker,
};

using ItemIndex = uint32_t;
inline constexpr ItemIndex no_item = UINT32_MAX;

struct Item {
    ItemKind kind = ItemKind::none;
    spool::Scope scope = spool::Scope::unknown; // of a marker
    bool unfinished = false;                    // it ends where its process's events end
    uint32_t name = 0;
    uint32_t domain = 0;
    uint32_t lane = 0;
    ItemIndex enclosing = no_item; // the task that was open on the lane when this task began
    uint64_t begin = 0;
    uint64_t end = 0;

    bool is_task() const { return kind == ItemKind::task || kind == ItemKind::overlapped_task; }
};

// __itt_relation: "head is ... tail".
enum class RelationKind : uint8_t {
    unknown,
    dependent_on,
    sibling_of,
    parent_of,
    continuation_of,
    child_of,
    continued_by,
    predecessor_to,
};

struct Relation {
    ItemIndex head;
    RelationKind kind; // never parent_of, which is stored as child_of the other way round
    ItemIndex tail;
};

struct Metadata {
    uint32_t key;
    spool::ValueType type;
    std::string bytes;
};

struct CounterSample {
    uint32_t pid;
    uint32_t domain;
    uint32_t name;
    uint64_t time;
    long double value; // holds any 64-bit integer
};

struct Trace {
    Texts texts;
    std::map<uint32_t, uint32_t> process_names; // by pid; a group of tracks counts as a process
    std::vector<Lane> lanes;
    std::deque<Item> items;
    std::deque<Relation> relations;
    std::unordered_map<ItemIndex, std::vector<Metadata>> metadata;
    std::deque<CounterSample> samples;

    uint64_t event_count = 0;
    std::map<std::string, uint64_t> misuse; // how often each mistake was made
    std::vector<std::string> cut_short;     // why the trace may lack events
};

} // namespace gensw::reader
