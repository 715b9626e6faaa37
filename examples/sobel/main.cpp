// An ordinary OpenCL program: it finds the edges in a picture on the first device, whoever's that is.
#include "filter.hpp"
#include "sources.hpp"

#include <CL/opencl.hpp>
#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <chrono>

namespace sobel {
namespace {

struct Options {
    std::string input, output = "sobel.png";
    std::array<int64_t, 2> size = {1920, 1080};
    std::vector<int> versions = {1};
    int repeat = 20;
};

struct Result {
    Picture edges;
    double seconds;
};

cl::Device first_device()
{
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    for (const cl::Platform &platform : platforms) {
        std::vector<cl::Device> devices;
        platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
        if (!devices.empty())
            return devices.front();
    }
    throw std::runtime_error("there is no OpenCL device");
}

Result filter_on_device(const cl::Context &context, const Picture &picture, int version, int repeat)
{
    const cl::CommandQueue queue(context);
    const cl::Program program(context, sources[version - 1]);
    program.build();
    cl::Kernel kernel(program, fmt::format("sobel_v{}", version).c_str());

    const int width = whole_tiles(picture.width);
    std::vector<uint8_t> input = with_margins(picture), output(size_t(width) * whole_tiles(picture.height));
    const cl::Buffer src(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, input.size(), input.data());
    const cl::Buffer dst(context, CL_MEM_WRITE_ONLY, output.size());
    kernel.setArg(0, src);
    kernel.setArg(1, dst);
    kernel.setArg(2, width);

    const auto [columns, rows] = range_of(version, picture);
    Result result{Picture(picture.width, picture.height), INFINITY};
    for (int i = 0; i < repeat; i++) {
        const auto start = std::chrono::steady_clock::now();
        queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(columns, rows));
        queue.finish();
        const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
        result.seconds = std::min(result.seconds, time.count());
    }

    queue.enqueueReadBuffer(dst, CL_TRUE, 0, output.size(), output.data());
    for (int y = 0; y < picture.height; y++)
        std::copy_n(&output[size_t(y) * width], picture.width, &result.edges.at(0, y));
    return result;
}

void check(const Picture &edges, const Picture &expected)
{
    const auto [got, wanted] = std::ranges::mismatch(edges.pixels, expected.pixels);
    const auto index = got - edges.pixels.begin();
    if (got != edges.pixels.end())
        throw std::runtime_error(fmt::format("pixel ({}, {}) is {} on the device and {} on the host",
                                             index % edges.width, index / edges.width, *got, *wanted));
}

void run(const Options &options)
{
    const Picture picture =
        options.input.empty() ? draw_picture(options.size[0], options.size[1]) : read_picture(options.input);
    const Picture expected = filter_on_host(picture);
    const cl::Device device = first_device();
    const cl::Context context(device);
    fmt::print("Device:   {}\n", device.getInfo<CL_DEVICE_NAME>());
    fmt::print("Picture:  {} x {}\n", picture.width, picture.height);

    Picture edges(1, 1);
    for (const int version : options.versions) {
        Result result = filter_on_device(context, picture, version, options.repeat);
        check(result.edges, expected);
        fmt::print("sobel_v{}: {:.3f} ms, {:.3g} Gpix/s, every pixel matches the host's\n", version,
                   result.seconds * 1e3, picture.pixels.size() / result.seconds / 1e9);
        edges = std::move(result.edges);
    }
    write_png(edges, options.output);
    fmt::print("Wrote {}\n", options.output);
}

} // namespace
} // namespace sobel

int main(int argc, char **argv)
{
    sobel::Options options;
    CLI::App app("Finds the edges in a picture with OpenCL, and checks every pixel against host code.");
    auto *input = app.add_option("picture", options.input, "A PNG or PGM file; without one, a drawing");
    app.add_option("-o,--output", options.output, "The PNG file to write")->capture_default_str();
    app.add_option("--size", options.size, "The drawing's size, as in 1080x720")
        ->delimiter('x')
        ->excludes(input);
    app.add_option("--kernel", options.versions, "The kernel versions to run, as in 1,5")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(CLI::Range(1, int(std::size(sobel::sources))));
    app.add_option("--repeat", options.repeat, "Launches; the fastest counts")
        ->capture_default_str()
        ->check(CLI::Range(1, 1000000));
    CLI11_PARSE(app, argc, argv);

    try {
        sobel::run(options);
        return 0;
    } catch (const cl::BuildError &error) {
        for (const auto &[device, log] : error.getBuildLog())
            fmt::print(stderr, "sobel: the kernel did not build:\n{}\n", log);
    } catch (const cl::Error &error) {
        fmt::print(stderr, "sobel: OpenCL error {} from {}\n", error.err(), error.what());
    } catch (const std::exception &error) {
        fmt::print(stderr, "sobel: {}\n", error.what());
    }
    return 1;
}
