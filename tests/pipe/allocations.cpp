// A launch like the one before it must not touch the heap.
#include "client.hpp"

#include "support/unit.hpp"

#include <atomic>
#include <cstdlib>

namespace {

std::atomic<size_t> allocation_count;

} // namespace

void *operator new(size_t size)
{
    allocation_count++;
    return std::malloc(size);
}

void operator delete(void *memory) noexcept
{
    std::free(memory);
}

void operator delete(void *memory, size_t) noexcept
{
    std::free(memory);
}

TEST(binding_and_launching_allocate_nothing)
{
    Client client;
    pipe_context *context = client.context;
    client.load("COMP\nEND", 0, 8);
    pipe_resource *buffer = client.buffer({0});
    const auto launch = [&] {
        uint32_t input[2] = {}, *handle = input;
        context->set_global_binding(context, 0, 1, &buffer, &handle);
        assert_true(client.launch({.input = input, .work_dim = 1, .block = {1, 1, 1}, .grid = {1, 1, 1}}));
        context->set_global_binding(context, 0, 1, nullptr, nullptr);
    };
    // A kernel that has run for long enough is compiled once more, which may fall into any one round.
    size_t fewest = SIZE_MAX;
    for (int round = 0; round < 3; round++) {
        const size_t before = allocation_count;
        for (int n = 0; n < 100; n++)
            launch();
        fewest = std::min(fewest, allocation_count - before);
    }
    assert_int_equal(fewest, 0);
}
