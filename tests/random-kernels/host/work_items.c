// Runs a kernel that Clang compiled for the host: one group at a time, and within it one work-item at a time,
// each up to its next barrier.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <ucontext.h>

#define EXPORT __attribute__((visibility("default")))

enum { max_group_size = 1024, stack_bytes = 1 << 18 };

typedef uintptr_t Word;
typedef void Kernel(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word,
                    Word);

typedef struct {
    size_t global[3], local[3], offset[3];
} Range;

static struct {
    Kernel *kernel;
    const Word *arguments;
    Range range;
    size_t group, item;
    bool item_finished;
    ucontext_t scheduler, items[max_group_size];
    char stacks[max_group_size][stack_bytes];
} now;

// The work-item functions, under the names that Clang gives them.
#define QUERY(name, length, value)                                                                           \
    EXPORT size_t name(unsigned d) __asm__("_Z" #length #name "j");                                          \
    size_t name(unsigned d)                                                                                  \
    {                                                                                                        \
        return value;                                                                                        \
    }

static size_t coordinate(size_t linear, size_t size(unsigned), unsigned d)
{
    for (unsigned below = 0; below < d; below++)
        linear /= size(below);
    return linear % size(d);
}

QUERY(get_global_size, 15, now.range.global[d])
QUERY(get_local_size, 14, now.range.local[d])
QUERY(get_global_offset, 17, now.range.offset[d])
QUERY(get_num_groups, 14, get_global_size(d) / get_local_size(d))
QUERY(get_local_id, 12, coordinate(now.item, get_local_size, d))
QUERY(get_group_id, 12, coordinate(now.group, get_num_groups, d))
QUERY(get_global_id, 13, get_global_offset(d) + get_group_id(d) * get_local_size(d) + get_local_id(d))

EXPORT void barrier(void) __asm__("_Z7barrierj");
void barrier(void)
{
    swapcontext(&now.items[now.item], &now.scheduler);
}

static void run_item(void)
{
    const Word *a = now.arguments;
    now.kernel(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13], a[14],
               a[15]);
    now.item_finished = true;
}

static void start_item(size_t item)
{
    ucontext_t *context = &now.items[item];
    getcontext(context);
    context->uc_stack = (stack_t){.ss_sp = now.stacks[item], .ss_size = stack_bytes};
    context->uc_link = &now.scheduler;
    makecontext(context, run_item, 0);
}

static bool run_until_barrier(size_t item)
{
    now.item = item;
    now.item_finished = false;
    swapcontext(&now.scheduler, &now.items[item]);
    return now.item_finished;
}

static bool run_group(size_t size, bool backwards)
{
    for (size_t item = 0; item < size; item++)
        start_item(item);
    size_t finished = 0;
    while (finished == 0)
        for (size_t item = 0; item < size; item++)
            finished += run_until_barrier(backwards ? size - 1 - item : item);
    return finished == size;
}

// Takes 16 arguments, all pointers or integers. False if only some items of a group reached a barrier.
// A kernel without races gives the same results forwards and backwards.
EXPORT bool run_kernel(Kernel *kernel, const Word *arguments, const Range *range, bool backwards)
{
    now.kernel = kernel;
    now.arguments = arguments;
    now.range = *range;
    const size_t groups = get_num_groups(0) * get_num_groups(1) * get_num_groups(2);
    for (size_t group = 0; group < groups; group++) {
        now.group = backwards ? groups - 1 - group : group;
        if (!run_group(get_local_size(0) * get_local_size(1) * get_local_size(2), backwards))
            return false;
    }
    return true;
}
