// Pictures of bytes in buffers.
#include "rows/data.hpp"

#include "sobel/filter.hpp"

using namespace bench;

namespace {

Launch sobel_launch(int version, int width, int height)
{
    sobel::Picture picture(width, height);
    picture.pixels = Random().integers<uint8_t>(width * height, 96);
    const auto [columns, rows] = sobel::range_of(version, picture);
    const std::string name = "sobel_v" + std::to_string(version);
    return {.global = {columns, rows},
            .arguments = {input(sobel::with_margins(picture)), output(sobel::filter_on_host(picture).pixels),
                          value(width)},
            .operations = 14.0 * width * height,
            .kernel = name,
            .source = read_source("examples/sobel/" + name + ".cl")};
}

// Versions 1 and 2 leave the group size to the driver; the others take the one that suits Gen.
template <int version>
Launch sobel_row()
{
    Launch launch = sobel_launch(version, 3072, 2048);
    if (version > 2)
        launch.local = {32, 8};
    return launch;
}

const bool registered_sobel = [] {
    rows().insert({{"sobel_v1", sobel_row<1>},
                   {"sobel_v2", sobel_row<2>},
                   {"sobel_v3", sobel_row<3>},
                   {"sobel_v4", sobel_row<4>},
                   {"sobel_v5", sobel_row<5>},
                   {"sobel_v6", sobel_row<6>},
                   {"sobel_v7", sobel_row<7>}});
    return true;
}();

} // namespace

ROW(probe_small_program)
{
    return sobel_launch(1, 256, 256);
}

ROW(brighten)
{
    const int n = 5001 * 3333;
    auto in = Random().integers<uint8_t>(n);
    auto out = tabulate<uint8_t>(n, [&](int i) { return std::clamp(in[i] * 300 / 256 - 10, 0, 255); });
    return {{round_up(n, 64)},
            {64},
            {input(std::move(in)), output(std::move(out)), value(300), value(-10), value(n)}};
}

ROW(rgb_to_grey)
{
    const int width = 3000, height = 2000;
    auto rgb = Random().integers<uint8_t>(3 * width * height);
    auto grey = tabulate<uint8_t>(width * height, [&](int i) {
        return (299 * rgb[3 * i] + 587 * rgb[3 * i + 1] + 114 * rgb[3 * i + 2]) / 1000;
    });
    return {{round_up(width, 16), height},
            {16, 16},
            {input(std::move(rgb)), output(std::move(grey), 1), value(width), value(height)}};
}

ROW(alpha_blend)
{
    const int n = 1920 * 1080;
    Random random;
    const auto top = random.integers<uint8_t>(4 * n), bottom = random.integers<uint8_t>(4 * n);
    const auto out = tabulate<uint8_t>(4 * n, [&](int i) {
        const int alpha = top[i | 3];
        return (top[i] * alpha + bottom[i] * (255 - alpha) + 127) / 255;
    });
    return {{n}, {}, {input(top), input(bottom), output(out, 1)}, 20.0 * n};
}

ROW(gaussian_blur)
{
    const int width = 1080, height = 720, weights[] = {1, 4, 6, 4, 1};
    const auto in = Random().integers<uint8_t>(width * height);
    const auto out = tabulate<uint8_t>(width, height, [&](int x, int y) {
        int sum = 128;
        for (int j = 0; j < 5; j++)
            for (int i = 0; i < 5; i++)
                sum += weights[i] * weights[j] * clamped(in, width, height, x + i - 2, y + j - 2);
        return sum / 256;
    });
    return {{round_up(width, 32), height},
            {32, 8},
            {input(in), output(out), value(width), value(height)},
            25.0 * width * height};
}

ROW(median_filter)
{
    const int width = 1000, height = 600;
    const auto in = Random().integers<uint8_t>(width * height);
    const auto out = tabulate<uint8_t>(width, height, [&](int x, int y) {
        uint8_t window[9];
        for (int i = 0; i < 9; i++)
            window[i] = clamped(in, width, height, x + i % 3 - 1, y + i / 3 - 1);
        std::nth_element(window, window + 4, window + 9);
        return window[4];
    });
    return {
        {width, height}, {}, {input(in), output(out), value(width), value(height)}, 60.0 * width * height};
}
