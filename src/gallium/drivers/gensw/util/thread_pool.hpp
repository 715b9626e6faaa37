// Spreads a range of work over the cores that the process may use.
#pragma once

#include <cstdint>

namespace gensw {

// The calling thread and the workers: the size of the affinity mask, or GENSW_THREADS.
unsigned thread_count();

// Hands out a range piece by piece. Each thread starts on a slice of its own, so that it meets the same data
// in every launch, and then helps with the others' slices.
class Share {
public:
    struct Job;

    Share(Job &job, unsigned thread) : job_(job), thread_(thread) {}

    // Below thread_count(), and 0 for the caller.
    unsigned thread() const { return thread_; }
    // False when nothing is left.
    bool next(uint64_t &begin, uint64_t &end);

private:
    Job &job_;
    unsigned thread_;
    unsigned finished_slices_ = 0;
};

void run_shared(uint64_t count, uint64_t grain, void (*body)(const void *, Share &), const void *context);

// Calls body(Share &) once on each thread that takes part, and returns when all have. No piece of [0, count)
// is split below `grain`. The caller works alone if that leaves one piece or if the workers are taken.
// The body must not throw.
template <class Body>
void share_work(uint64_t count, uint64_t grain, const Body &body)
{
    run_shared(
        count, grain, [](const void *self, Share &share) { (*static_cast<const Body *>(self))(share); },
        &body);
}

// Calls body(begin, end) on pieces that cover [0, count).
template <class Body>
void parallel_for(uint64_t count, uint64_t grain, const Body &body)
{
    share_work(count, grain, [&](Share &share) {
        for (uint64_t begin = 0, end = 0; share.next(begin, end);)
            body(begin, end);
    });
}

} // namespace gensw
