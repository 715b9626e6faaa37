// Times linear rows against Intel's Y tiling, with the address arithmetic that the driver would build for
// each. The pictures are plain buffers of RGBA8 texels, so that the kernels can do that arithmetic
// themselves.
#include <CL/opencl.hpp>
#include <drm_fourcc.h>
#include <fmt/core.h>

#include <ctime>

namespace {

constexpr const char *source = R"(
    // A Y tile has 32 rows of 128 bytes, stored as eight columns that are 16 bytes wide.
    int column(uint x) { return TILED ? x / 4 * 128 + x % 4 : x; }
    int row(uint y, int size) { return TILED ? y / 32 * 32 * size + y % 32 * 4 : y * size; }

    int place(int x, int y, int size) { return column(x) + row(y, size); }
    float4 read(global const uint *in, int x, int y, int size)
    {
        const uint word = in[place(clamp(x, 0, size - 1), clamp(y, 0, size - 1), size)];
        return convert_float4(convert_int4((uint4)(word, word >> 8, word >> 16, word >> 24) & 255));
    }
    void write(global uint *out, int x, int y, int size, float4 color)
    {
        const uint4 bytes = as_uint4(color + 0x1.8p23f) & 255;
        out[place(x, y, size)] = bytes.x | bytes.y << 8 | bytes.z << 16 | bytes.w << 24;
    }

    kernel void blur(global const uint *in, global uint *out, int size, float cosine, float sine)
    {
        const int x = get_global_id(0), y = get_global_id(1);
        float4 sum = 0;
        for (int tap = 0; tap < 9; tap++)
            sum += read(in, x + tap % 3 - 1, y + tap / 3 - 1, size);
        write(out, x, y, size, sum * (1.0f / 9));
    }

    kernel void rotated(global const uint *in, global uint *out, int size, float cosine, float sine)
    {
        const int x = get_global_id(0), y = get_global_id(1);
        const float dx = x - size / 2, dy = y - size / 2;
        const float u = size / 2 + cosine * dx - sine * dy, v = size / 2 + sine * dx + cosine * dy;
        const int i = floor(u), j = floor(v);
        const float4 above = mix(read(in, i, j, size), read(in, i + 1, j, size), u - floor(u));
        const float4 below = mix(read(in, i, j + 1, size), read(in, i + 1, j + 1, size), u - floor(u));
        write(out, x, y, size, mix(above, below, v - floor(v)));
    })";

struct Access {
    const char *name, *kernel;
    float cosine, sine;
};

constexpr Access accesses[] = {{"3x3 blur", "blur"},
                               {"bilinear, upright", "rotated", 1, 0},
                               {"bilinear, turned by 37 degrees", "rotated", 0.8, 0.6},
                               {"bilinear, turned by 90 degrees", "rotated", 0, 1}};

double least_cpu_seconds(uint64_t modifier, const Access &access, int size)
{
    cl::Program program(source);
    program.build(fmt::format("-DTILED={:d}", modifier == I915_FORMAT_MOD_Y_TILED).c_str());
    std::vector<uint32_t> texels(size_t(size) * size, 0x80402010);
    const cl::Buffer in(texels.begin(), texels.end(), true), out(texels.begin(), texels.end(), false);
    cl::KernelFunctor<cl::Buffer, cl::Buffer, int, float, float> kernel(program, access.kernel);

    std::clock_t best = std::numeric_limits<std::clock_t>::max();
    for (int repeat = 0; repeat < 5; repeat++) {
        const std::clock_t start = std::clock();
        kernel(cl::EnqueueArgs(cl::NDRange(size, size)), in, out, size, access.cosine, access.sine).wait();
        best = std::min(best, std::clock() - start);
    }
    return double(best) / CLOCKS_PER_SEC;
}

} // namespace

int main()
try {
    fmt::print("CPU time with Y tiling over that with linear rows\n{:32}{:>8}{:>8}{:>8}\n", "", 1088, 2048,
               4160);
    for (const Access &access : accesses) {
        fmt::print("{:32}", access.name);
        for (const int size : {1088, 2048, 4160})
            fmt::print("{:8.2f}", least_cpu_seconds(I915_FORMAT_MOD_Y_TILED, access, size) /
                                      least_cpu_seconds(DRM_FORMAT_MOD_LINEAR, access, size));
        fmt::print("\n");
    }
} catch (const cl::Error &error) {
    fmt::print(stderr, "image-layouts: OpenCL error {} from {}\n", error.err(), error.what());
    return 1;
}
