// Scenarios that run kernels. driver_test.py holds what each must give.
#include "producer.hpp"

#include "support/opencl.hpp"

#include <thread>

constexpr const char *source = "kernel void twice(global int *a) { a[get_global_id(0)] *= 2; }";

SCENARIO(waiting_launch)
{
    const ocl::Program program(source);
    const ocl::Buffer numbers(std::vector(48, 1));
    const ocl::Kernel kernel(program, "twice");
    const ocl::Event gate(ocl::create(clCreateUserEvent, ocl::context()));
    group(1, "asker");
    group(2, "releaser");

    __itt_task_begin(domain, __itt_null, id(1), work);
    ocl::check(kernel.set(numbers).enqueue({.global = {48}, .local = {16}}, {gate}), "enqueueing");
    __itt_task_end(domain);

    std::thread([&] {
        __itt_task_begin(domain, __itt_null, id(2), work);
        ocl::check(clSetUserEventStatus(gate, CL_COMPLETE), "opening the gate");
        __itt_task_end(domain);
    }).join();
    numbers.read<int>();
}
