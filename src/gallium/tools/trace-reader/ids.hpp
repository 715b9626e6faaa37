// What each id of a process stands for at the present moment of the replay.
//
// An id may be named before anything has taken it, so each lifetime starts with an empty item, which a later
// task or group fills in. Relations and metadata can then hold on to items, however often the id is used
// again.
#pragma once

#include "trace.hpp"

namespace gensw::reader {

struct IdHash {
    size_t operator()(const spool::Id &id) const
    {
        return id.d1 ^ id.d2 * 0x9e3779b97f4a7c15 ^ id.d3 * 0xc2b2ae3d27d4eb4f;
    }
};

class Ids {
public:
    explicit Ids(Trace &trace) : trace_(&trace) {}

    void create(const spool::Id &id);
    void destroy(const spool::Id &id);

    // no_item for a null or destroyed id.
    ItemIndex find(const spool::Id &id);

    // An empty item, which the id stands for from now on.
    ItemIndex take(const spool::Id &id);

    ItemIndex add_item();

private:
    enum class State : uint8_t { mentioned, created, destroyed };
    struct Entry {
        ItemIndex item = no_item;
        State state = State::mentioned;
    };

    Trace *trace_;
    std::unordered_map<spool::Id, Entry, IdHash> entries_;
};

} // namespace gensw::reader
