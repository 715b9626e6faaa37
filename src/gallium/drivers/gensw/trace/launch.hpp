#pragma once

#include "trace/markers.hpp"

#include <optional>

namespace gensw::trace {

// A launch is a task on the calling thread, and a group that the threads' shares of the work join. The group
// is nested in its kernel's group and hangs under the caller's task. Without a collector, none of this is
// made.
class Launch {
public:
    Launch(std::string_view kernel, const Group &kernel_group);

    template <class Value>
    void note(std::string_view key, const Value &value) const
    {
        if (!group_)
            return;
        group_->note(key, value);
        task_->note(key, value);
    }

    // To be held while a thread of the pool works on the launch. Thread 0 is the caller.
    std::optional<Task> share(unsigned thread) const;

private:
    std::string_view kernel_;
    std::optional<Group> group_;
    std::optional<Task> task_;
};

} // namespace gensw::trace
