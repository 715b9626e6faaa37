#include "util/thread_pool.hpp"

#include "util/u_debug.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <emmintrin.h>
#include <pthread.h>
#include <sched.h>
#include <span>
#include <vector>

namespace gensw {
namespace {

struct alignas(128) Slice {
    std::atomic<uint64_t> next{0};
    uint64_t end = 0;
};

} // namespace

struct Share::Job {
    std::span<Slice> slices;
    uint64_t grain;
    uint64_t largest_piece;
    void (*body)(const void *, Share &);
    const void *context;

    void run(unsigned thread)
    {
        Share share(*this, thread);
        body(context, share);
    }
};

namespace {

// Back-to-back launches find the workers awake; after this long they sleep.
constexpr auto spin_time = std::chrono::microseconds(100);
constexpr size_t worker_stack_bytes = 16 << 20;

uint32_t wait_for_change(const std::atomic<uint32_t> &word, uint32_t old)
{
    const auto deadline = std::chrono::steady_clock::now() + spin_time;
    while (word.load(std::memory_order_relaxed) == old && std::chrono::steady_clock::now() < deadline)
        _mm_pause();
    word.wait(old);
    return word.load();
}

class Pool {
public:
    // Never destroyed: its workers sleep through exit.
    static Pool *claim()
    {
        if (busy_.exchange(true, std::memory_order_acquire))
            return nullptr;
        [[maybe_unused]] static const int hooked = pthread_atfork(nullptr, nullptr, forget_in_child);
        if (!instance_)
            instance_ = new (std::nothrow) Pool;
        if (!instance_)
            busy_ = false;
        return instance_;
    }

    void run_and_release(Share::Job job, uint64_t count)
    {
        const uint64_t slice_size = (count + slices_.size() - 1) / slices_.size();
        for (size_t n = 0; n < slices_.size(); n++) {
            slices_[n].next.store(std::min(count, n * slice_size), std::memory_order_relaxed);
            slices_[n].end = std::min(count, (n + 1) * slice_size);
        }
        job.slices = slices_;
        job.largest_piece = std::max(job.grain, slice_size / 16);

        job_ = &job;
        generation_++;
        generation_.notify_all();
        job.run(0);
        job_ = nullptr;
        for (uint32_t working = working_; working != 0;)
            working = wait_for_change(working_, working);
        busy_.store(false, std::memory_order_release);
    }

private:
    // A worker that cannot be started is not missed: the others take its slice.
    Pool() : slices_(thread_count())
    {
        sigset_t blocked, previous;
        sigfillset(&blocked);
        for (const int fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGPROF})
            sigdelset(&blocked, fault);
        pthread_sigmask(SIG_SETMASK, &blocked, &previous);
        pthread_attr_t attributes;
        pthread_attr_init(&attributes);
        pthread_attr_setstacksize(&attributes, worker_stack_bytes);
        pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
        pthread_t worker;
        for (size_t n = 1; n < slices_.size(); n++)
            pthread_create(&worker, &attributes, work, this);
        pthread_attr_destroy(&attributes);
        pthread_sigmask(SIG_SETMASK, &previous, nullptr);
    }

    static void forget_in_child()
    {
        instance_ = nullptr;
        busy_ = false;
    }

    static void *work(void *pool)
    {
        Pool &self = *static_cast<Pool *>(pool);
        const unsigned thread = ++self.started_;
        pthread_setname_np(pthread_self(), fmt::format("gensw:{}", thread).c_str());
        for (uint32_t seen = 0;;) {
            seen = wait_for_change(self.generation_, seen);
            // Counted before it looks, so that the caller waits for exactly those who saw the job.
            self.working_++;
            if (Share::Job *job = self.job_)
                job->run(thread);
            self.working_--;
            self.working_.notify_one();
        }
    }

    static inline std::atomic<bool> busy_{false};
    static inline Pool *instance_ = nullptr;

    std::vector<Slice> slices_;
    std::atomic<unsigned> started_{0};
    std::atomic<Share::Job *> job_{nullptr};
    alignas(128) std::atomic<uint32_t> generation_{0};
    alignas(128) std::atomic<uint32_t> working_{0};
};

} // namespace

unsigned thread_count()
{
    static const unsigned count = [] {
        cpu_set_t mask;
        const long cores = sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask) : 1;
        return unsigned(std::clamp<long>(debug_get_num_option("GENSW_THREADS", cores), 1, CPU_SETSIZE));
    }();
    return count;
}

bool Share::next(uint64_t &begin, uint64_t &end)
{
    for (; finished_slices_ < job_.slices.size(); finished_slices_++) {
        Slice &slice = job_.slices[(thread_ + finished_slices_) % job_.slices.size()];
        const uint64_t position = slice.next.load(std::memory_order_relaxed);
        if (position >= slice.end)
            continue;
        // Pieces shrink towards the end, so that uneven work still finishes together.
        const uint64_t size = std::clamp((slice.end - position) / 4, job_.grain, job_.largest_piece);
        begin = slice.next.fetch_add(size, std::memory_order_relaxed);
        end = std::min(begin + size, slice.end);
        if (begin < end)
            return true;
    }
    return false;
}

void run_shared(uint64_t count, uint64_t grain, void (*body)(const void *, Share &), const void *context)
{
    grain = std::max<uint64_t>(grain, 1);
    if (Pool *pool = count > grain && thread_count() > 1 ? Pool::claim() : nullptr)
        return pool->run_and_release({{}, grain, 0, body, context}, count);
    Slice whole{.end = count};
    Share::Job{{&whole, 1}, count, count, body, context}.run(0);
}

} // namespace gensw
