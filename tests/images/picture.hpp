// Images on the host, with the OpenCL specification's formulas in double precision.
#pragma once

#include "support/opencl.hpp"

#include <array>

using Color = std::array<double, 4>;
using Position = std::array<double, 3>;

struct Sampling {
    cl_addressing_mode addressing;
    bool normalized, linear;
};

struct Picture {
    // Filled with random texels; floats are finite and of moderate size. `size` counts layers after the last
    // axis.
    Picture(cl_mem_object_type type, cl_image_format format, std::array<int, 3> size);

    cl_mem_object_type type;
    cl_image_format format;
    std::array<int, 3> size;
    std::vector<unsigned char> bytes;

    bool is_array() const;
    int dimensions() const;
    int texel_count() const { return size[0] * size[1] * size[2]; }
    // "f", "i" or "ui", as in read_imagef.
    std::string suffix() const;

    // The border colour if outside.
    Color texel(std::array<int, 3> at) const;
    Color sample(const Sampling &sampling, Position at) const;
    // What texel() gives after a kernel has written `color`.
    Color stored(Color color) const;

    ocl::Memory upload() const;
    void download(cl_mem image);
};
