#include "util/thread_pool.hpp"

#include <algorithm>
#include <atomic>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <vector>

#include "support/unit.hpp"

namespace {

bool covers_once(uint64_t count, uint64_t grain)
{
    std::vector<int> visits(count);
    gensw::parallel_for(count, grain, [&](uint64_t begin, uint64_t end) {
        for (uint64_t n = begin; n < end; n++)
            visits[n]++;
    });
    return std::ranges::count(visits, 1) == ptrdiff_t(count);
}

} // namespace

TEST(pool_covers_each_index_once)
{
    assert_int_equal(gensw::thread_count(), 5);
    for (const uint64_t count : {0, 1, 2, 4, 5, 6, 1000, 100003})
        for (const uint64_t grain : {0, 1, 7, 5000})
            assert_true(covers_once(count, grain));
}

TEST(pool_serves_several_callers_at_once)
{
    std::atomic<int> failures{0};
    std::vector<std::jthread> callers;
    for (int n = 0; n < 4; n++)
        callers.emplace_back([&] {
            for (int round = 0; round < 200; round++)
                failures += !covers_once(500, 1);
        });
    callers.clear();
    assert_int_equal(failures, 0);
}

TEST(pool_lets_others_take_over_a_stuck_slice)
{
    // The caller's first piece waits for all the rest, its own slice included.
    std::atomic<uint64_t> done{0};
    gensw::parallel_for(1000, 1, [&](uint64_t begin, uint64_t end) {
        done += end - begin;
        while (begin == 0 && done < 1000)
            std::this_thread::yield();
    });
    assert_int_equal(done, 1000);
}

TEST(pool_works_after_fork)
{
    assert_true(covers_once(1000, 1));
    const pid_t child = fork();
    if (child == 0)
        _exit(covers_once(1000, 1) ? 42 : 1);
    int status = 0;
    waitpid(child, &status, 0);
    assert_int_equal(WEXITSTATUS(status), 42);
}
