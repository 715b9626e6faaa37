// What a marker costs, beside writing and flushing a line of text for it. Run it alone, and under gensw
// trace. Times are this thread's CPU time, the kernel's share included.
#include "trace/launch.hpp"

#include <ittnotify.h>

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <vector>

namespace {

constexpr int rounds = 9;
constexpr int repeats = 20'000;

double nanoseconds(clockid_t clock)
{
    timespec time{};
    clock_gettime(clock, &time);
    return 1e9 * static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec);
}

template <class Action>
double cost_of(Action action)
{
    const double start = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
    for (int repeat = 0; repeat < repeats; ++repeat)
        action();
    return (nanoseconds(CLOCK_THREAD_CPUTIME_ID) - start) / repeats;
}

double median(std::vector<double> values)
{
    std::ranges::sort(values);
    return values[values.size() / 2];
}

} // namespace

int main()
{
    const __itt_domain *domain = __itt_domain_create("benchmark");
    __itt_string_handle *name = __itt_string_handle_create("work");
    std::FILE *log = std::tmpfile();
    if (!log) {
        std::perror("itt-cost: cannot make a temporary file");
        return 1;
    }

    const auto begin_and_end = [&] {
        __itt_task_begin(domain, __itt_null, __itt_null, name);
        __itt_task_end(domain);
    };
    const auto text_line = [&] {
        std::fprintf(log, "%lld begin %s %s\n", static_cast<long long>(nanoseconds(CLOCK_MONOTONIC)),
                     "benchmark", "work");
        std::fflush(log);
    };
    const gensw::trace::Group kernel("kernel");
    const auto launch = [&] {
        const gensw::trace::Launch markers("kernel", kernel);
        for (const char *key : {"work_dim", "global_size", "local_size", "cache_hit", "simd_width"})
            markers.note(key, 1u);
        const auto task = markers.share(0);
    };

    std::vector<double> events, lines, launches;
    for (int round = 0; round < rounds; ++round) {
        events.push_back(cost_of(begin_and_end) / 2);
        lines.push_back(cost_of(text_line));
        launches.push_back(cost_of(launch));
    }
    std::printf("%s a collector, medians of %d rounds:\n", gensw::trace::enabled() ? "With" : "Without",
                rounds);
    std::printf("%8.1f ns  a flushed line of text\n", median(lines));
    std::printf("%8.1f ns  an event, %.3f of a line\n", median(events), median(events) / median(lines));
    std::printf("%8.1f ns  the markers of one launch\n", median(launches));
}
