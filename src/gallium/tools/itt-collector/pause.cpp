#include "pause.hpp"

#include "recorder.hpp"

#include <atomic>

namespace gensw::collector {
namespace {

using spool::Event;
using spool::Kind;

std::atomic<bool> paused, detached;

struct ThreadState {
    bool ignored = false;
    uint32_t skipped_tasks = 0; // open, innermost, and not in the spool
};

thread_local constinit ThreadState this_thread;

// Something is about to open inside the skipped tasks, so the reader has to know that they are there.
void reveal_skipped_tasks(ThreadState &thread)
{
    for (; thread.skipped_tasks > 0; --thread.skipped_tasks)
        record({.kind = Kind::task_begin, .hidden = true});
}

bool keeps(const Event &event, ThreadState &thread)
{
    switch (event.kind) {
    case Kind::task_begin:
        if (event.hidden)
            ++thread.skipped_tasks;
        else
            reveal_skipped_tasks(thread);
        return !event.hidden;
    case Kind::task_end:
        if (thread.skipped_tasks == 0)
            return true;
        --thread.skipped_tasks;
        return false;
    case Kind::relation_to_current: return thread.skipped_tasks == 0;
    case Kind::metadata: return event.id || thread.skipped_tasks == 0;
    case Kind::marker: return !event.hidden;
    case Kind::set_track: reveal_skipped_tasks(thread); return true;
    case Kind::ignore_thread: thread.ignored = true; return false;
    case Kind::pause: paused = true; return true;
    case Kind::resume: paused = false; return true;
    case Kind::detach: detached = true; return true;
    default: return true;
    }
}

} // namespace

void submit(Event event)
{
    if (detached.load(std::memory_order_relaxed))
        return;
    ThreadState &thread = this_thread;
    event.hidden = thread.ignored || paused.load(std::memory_order_relaxed);
    if (keeps(event, thread))
        record(event);
}

} // namespace gensw::collector
