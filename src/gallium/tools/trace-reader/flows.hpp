// The arrows that a viewer draws for relations.
#pragma once

#include "groups.hpp"

namespace gensw::reader {

// From the earlier task to the later one: a viewer cannot point back in time.
struct Flow {
    ItemIndex from;
    ItemIndex to;
    RelationKind kind;
};

// In a relation, a group is represented by its first task. Membership gives an arrow from the task that the
// group hangs under, or else its first task, to its first task on each lane.
std::vector<Flow> find_flows(const Trace &trace, const std::vector<Group> &groups);

} // namespace gensw::reader
