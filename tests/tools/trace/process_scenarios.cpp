// Scenarios about threads, modules and processes, and the ways in which they end.
#include "producer.hpp"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <vector>

static void on_eight_threads(void (*action)())
{
    std::vector<std::jthread> threads;
    for (int thread = 0; thread < 8; ++thread)
        threads.emplace_back(action);
}

SCENARIO(ten_million_events)
{
    on_eight_threads([] { work_for(625'000); });
}

SCENARIO(racing_threads)
{
    group(1, "all");
    on_eight_threads([] {
        for (unsigned task = 0; task < 1000; ++task) {
            char text[16];
            std::snprintf(text, sizeof text, "task %u", task);
            member(1, text, 10 * task, 10 * task + 3);
            __itt_counter_inc(__itt_counter_create("done", "test"));
        }
    });
}

SCENARIO(second_module)
{
    group(1, "shared");
    member(1, "in the program", 0, 5);
    void *module = dlopen(std::getenv("SECOND_MODULE"), RTLD_NOW);
    reinterpret_cast<void (*)()>(dlsym(module, "play"))();
    dlclose(module);
}

SCENARIO(children)
{
    group(1, "family");
    begin_at(0, "parent");
    join(1);
    if (fork() == 0) {
        member(1, "child", 10, 30);
        end_at(40);
        if (chdir("/") == 0)
            execl("/proc/self/exe", "producer", "some_work", nullptr);
        _exit(1);
    }
    __itt_id_destroy(domain, id(1));
    wait(nullptr);
    end_at(100);
}

SCENARIO(some_work)
{
    work_for(1000);
}

SCENARIO(killed)
{
    __itt_task_begin(domain, __itt_null, __itt_null, name("doomed"));
    work_for(1000);
    raise(SIGKILL);
}

SCENARIO(full_disk)
{
    const rlimit limit{100'000, 100'000};
    setrlimit(RLIMIT_FSIZE, &limit);
    work_for(100'000);
    std::puts("still running");
}
