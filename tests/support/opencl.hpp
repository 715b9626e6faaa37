// Kernels on Clover's device, for tests. A call that fails throws, which fails the test with the reason.
//
//     const ocl::Program program("kernel void twice(global int *a) { a[get_global_id(0)] *= 2; }");
//     const ocl::Buffer numbers(std::vector{1, 2, 3});
//     ocl::Kernel(program, "twice").run({.global = {3}}, numbers);
//     assert_int_equal(numbers.read<int>()[2], 6);
#pragma once

#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace ocl {

// Throws unless `status` is CL_SUCCESS.
void check(cl_int status, const std::string &what);

// Calls a clCreate* function, supplying and checking its last argument.
template <class Function, class... Args>
auto create(Function function, Args... args)
{
    cl_int status = CL_SUCCESS;
    const auto object = function(args..., &status);
    check(status, "creating an object");
    return object;
}

// Calls a clGet*Info function: info<cl_uint>(clGetDeviceInfo, device(), CL_DEVICE_ADDRESS_BITS).
template <class T, class Function, class... Args>
T info(Function function, Args... args)
{
    T value{};
    if constexpr (std::is_same_v<T, std::string>) {
        size_t size = 0;
        check(function(args..., 0, nullptr, &size), "asking for a text's size");
        value.resize(size);
        check(function(args..., size, value.data(), nullptr), "asking for a text");
        value.resize(size ? size - 1 : 0);
    } else {
        check(function(args..., sizeof value, &value, nullptr), "asking for a value");
    }
    return value;
}

// Made on first use and shared by the whole test program. The queue has profiling on.
cl_platform_id platform();
cl_device_id device();
cl_context context();
cl_command_queue queue();

// Owns one reference, and converts to the plain handle for any OpenCL call.
template <class Object, cl_int (*release)(Object)>
class Handle {
public:
    explicit Handle(Object object = nullptr) : object_(object) {}
    Handle(Handle &&other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
    Handle &operator=(Handle other) noexcept
    {
        std::swap(object_, other.object_);
        return *this;
    }
    ~Handle()
    {
        if (object_)
            release(object_);
    }

    operator Object() const { return object_; }
    Object *address() { return &object_; }
    const Object *address() const { return &object_; }

private:
    Object object_;
};

using Memory = Handle<cl_mem, clReleaseMemObject>;
using Sampler = Handle<cl_sampler, clReleaseSampler>;
using Event = Handle<cl_event, clReleaseEvent>;
using Queue = Handle<cl_command_queue, clReleaseCommandQueue>;

class Buffer : public Memory {
public:
    // Filled with zeros unless `data` is given.
    explicit Buffer(size_t bytes, const void *data = nullptr);
    template <class T>
    explicit Buffer(const std::vector<T> &values) : Buffer(values.size() * sizeof(T), values.data())
    {
    }

    template <class T>
    std::vector<T> read() const
    {
        std::vector<T> values(info<size_t>(clGetMemObjectInfo, cl_mem(*this), CL_MEM_SIZE) / sizeof(T));
        read_into(values.data(), values.size() * sizeof(T));
        return values;
    }

private:
    void read_into(void *data, size_t bytes) const;
};

class Program : public Handle<cl_program, clReleaseProgram> {
public:
    using Handle::Handle;
    // Builds it. If that fails, the exception's text holds the build log.
    explicit Program(const std::string &source, const std::string &options = "");

    std::string log() const;
};

// A __local argument.
struct Local {
    size_t bytes;
};

// `global` sets the number of dimensions. The others may be left empty.
struct Range {
    std::vector<size_t> global, local, offset;
};

class Kernel : public Handle<cl_kernel, clReleaseKernel> {
public:
    Kernel(cl_program program, const std::string &name);

    // Each argument is a Buffer, Memory, Sampler or Local, or else a value that is passed by its bytes.
    template <class... Args>
    const Kernel &set(const Args &...args) const
    {
        [[maybe_unused]] cl_uint index = 0;
        (set_argument(index++, args), ...);
        return *this;
    }

    // Enqueues the kernel on queue() and returns the status without waiting.
    cl_int enqueue(const Range &range, const std::vector<cl_event> &wait = {},
                   cl_event *event = nullptr) const;

    // Sets the arguments, launches and waits.
    template <class... Args>
    void run(const Range &range, const Args &...args) const
    {
        check(set(args...).enqueue(range), "clEnqueueNDRangeKernel");
        check(clFinish(queue()), "clFinish");
    }

private:
    template <class T>
    void set_argument(cl_uint index, const T &value) const
    {
        if constexpr (std::is_same_v<T, Local>)
            set_bytes(index, value.bytes, nullptr);
        else if constexpr (std::is_base_of_v<Memory, T> || std::is_same_v<T, Sampler>)
            set_bytes(index, sizeof(void *), value.address());
        else
            set_bytes(index, sizeof value, &value);
    }
    void set_bytes(cl_uint index, size_t size, const void *value) const;
};

} // namespace ocl
