// Launches on the first OpenCL device. The environment decides whose that is.
#pragma once

#include "worker/launch.hpp"

#include <CL/opencl.hpp>

namespace bench {

struct Device {
    Device();

    cl::Context context = cl::Context(CL_DEVICE_TYPE_ALL);
    cl::CommandQueue queue = cl::CommandQueue(context);
    std::string description;
};

struct Time {
    double wall, cpu;
};

Time now();

// A launch whose program is built and whose memory is on the device.
class Prepared {
public:
    Prepared(const Device &device, Launch launch);

    const Launch &launch() const { return launch_; }

    // Restores the memory that the kernel updates, then gives the mean time of `count` launches with
    // clFinish.
    Time time(int count);

    // Throws unless the last launch left what the host expects. Then spoils the outputs, so that the next
    // check cannot pass on these results.
    void verify();

    // Builds the program anew, with a comment that no cache has seen if `variant` is new.
    void build(int variant);

private:
    cl::Memory allocate(const Argument &argument) const;
    void write(size_t index, const void *data) const;
    std::vector<std::byte> read(size_t index) const;

    const Device &device_;
    Launch launch_;
    std::vector<cl::Memory> memory_;
    cl::Kernel kernel_;
};

} // namespace bench
