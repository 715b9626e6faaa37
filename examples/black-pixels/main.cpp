// Does a kernel get faster by skipping black pixels? Only where whole threads can skip them:
//
//     gensw profile -- black-pixels
//
// A tenth of a 1920x1080 picture is lit, once as a disc and once as scattered pixels. The work is the same,
// but a thread runs 32 pixels in lockstep and takes as long as its busiest one.
#include <CL/opencl.hpp>

#include <algorithm>
#include <cstdio>
#include <numbers>
#include <random>

namespace {

constexpr int width = 1920, height = 1080;
constexpr double lit_share = 0.1;
constexpr int rounds = 200;

// One function under two names, since a profile has one row for each name.
constexpr const char *source = R"(
void shade(global const uint *picture, global uint *shaded)
{
    size_t at = get_global_id(1) * get_global_size(0) + get_global_id(0);
    uint colour = picture[at];
    if (colour != 0)
        for (int round = 0; round < ROUNDS; round++)
            colour = (colour ^ colour >> 7) + round;
    shaded[at] = colour;
}

kernel void clustered(global const uint *picture, global uint *shaded) { shade(picture, shaded); }
kernel void scattered(global const uint *picture, global uint *shaded) { shade(picture, shaded); }
)";

using Picture = std::vector<cl_uint>;

cl_uint shade(cl_uint colour)
{
    const bool is_lit = colour != 0;
    for (int round = 0; is_lit && round < rounds; round++)
        colour = (colour ^ colour >> 7) + round;
    return colour;
}

Picture draw_disc()
{
    Picture picture;
    for (int y = -height / 2; y < height / 2; y++)
        for (int x = -width / 2; x < width / 2; x++)
            picture.push_back(std::numbers::pi * (x * x + y * y) < lit_share * width * height ? picture.size()
                                                                                              : 0);
    return picture;
}

bool run(const cl::Program &program, const char *name, Picture picture)
{
    const cl::Buffer from(picture.begin(), picture.end(), true),
        to(CL_MEM_WRITE_ONLY, picture.size() * sizeof(cl_uint));
    cl::KernelFunctor<cl::Buffer, cl::Buffer>(program, name)({{width, height}, {64, 1}}, from, to);
    Picture shaded(picture.size());
    cl::copy(to, shaded.begin(), shaded.end());

    const bool is_right = std::ranges::equal(shaded, picture, {}, {}, shade);
    std::printf("%s: %zu pixels lit, %s\n", name, picture.size() - std::ranges::count(picture, 0u),
                is_right ? "every pixel matches the host's" : "the result is WRONG");
    return is_right;
}

} // namespace

int main()
try {
    const cl::Program program(source);
    program.build(("-DROUNDS=" + std::to_string(rounds)).c_str());
    Picture picture = draw_disc();
    const bool is_right = run(program, "clustered", picture);
    std::ranges::shuffle(picture, std::mt19937());
    return run(program, "scattered", picture) && is_right ? 0 : 1;
} catch (const cl::Error &error) {
    std::fprintf(stderr, "black-pixels: %s failed with OpenCL error %d\n", error.what(), error.err());
    return 1;
}
