// Stencils on buffers, and sampling of images.
#include "rows/data.hpp"

using namespace bench;

namespace {

constexpr int image_width = 800, image_height = 600;

// A launch from one RGBA image to another, whose channels are filter(texel, x, y) for a clamping texel(x, y).
template <class Filter>
Launch image_filter(Filter filter)
{
    const auto in = Random().integers<uint8_t>(4 * image_width * image_height);
    const auto out = tabulate<uint8_t>(4 * image_width, image_height, [&](int byte, int y) {
        const auto texel = [&](int u, int v) {
            return clamped(in, 4 * image_width, image_height,
                           4 * std::clamp(u, 0, image_width - 1) + byte % 4, v);
        };
        return filter(texel, byte / 4, y) + 0.5;
    });
    // OpenCL lets a sampler round its weights, which costs up to two steps on noise.
    return {
        {image_width, image_height}, {}, {image(image_width, input(in)), image(image_width, output(out, 2))}};
}

} // namespace

ROW(jacobi_2d)
{
    const int width = 2500, height = 2000;
    auto in = Random().reals(width * height), out = in;
    for (int y = 1; y < height - 1; y++)
        for (int i = y * width + 1; i < (y + 1) * width - 1; i++)
            out[i] = (in[i - 1] + in[i + 1] + in[i - width] + in[i + width]) / 4;
    return {{width, height},
            {},
            {input(std::move(in)), output(std::move(out), 1e-6), value(width), value(height)}};
}

ROW(heat_3d)
{
    const int n = 160;
    auto in = Random().reals(n * n * n);
    auto out = tabulate<float>(n * n * n, [&](int i) {
        float flow = 0;
        for (const int stride : {1, n, n * n}) {
            const int place = i / stride % n;
            flow += in[place > 0 ? i - stride : i] + in[place < n - 1 ? i + stride : i] - 2 * in[i];
        }
        return in[i] + 0.1f * flow;
    });
    return {
        {n, n, n}, {16, 4, 4}, {input(std::move(in)), output(std::move(out), 1e-5), value(n), value(0.1f)}};
}

ROW(convolution)
{
    const int width = 1024, height = 768, size = 9, pitch = width + size - 1;
    Random random;
    const auto in = random.reals(pitch * (height + size - 1)), filter = random.reals(size * size);
    std::vector<float> out(size_t(width) * height);
    for (int y = 0; y < height; y++)
        for (int tap = 0; tap < size * size; tap++)
            for (int x = 0; x < width; x++)
                out[y * width + x] += filter[tap] * in[(y + tap / size) * pitch + x + tap % size];
    return {{width, height},
            {16, 16},
            {input(in), input(filter), output(out, 1e-4), value(size)},
            1.0 * size * size * width * height};
}

ROW(game_of_life)
{
    const int width = 1200, height = 1000;
    const auto cells = Random().integers<int8_t>(width * height, 2);
    const auto next = tabulate<int8_t>(width, height, [&](int x, int y) {
        int block = 0;
        for (const int row : {y + height - 1, y, y + 1})
            for (const int column : {x + width - 1, x, x + 1})
                block += cells[row % height * width + column % width];
        return block == 3 || (block == 4 && cells[y * width + x]);
    });
    return {{width, height},
            {},
            {input(cells), output(next), value(width), value(height)},
            11.0 * width * height};
}

ROW(image_rotate)
{
    const float cosine = 0.8f, sine = 0.6f;
    Launch launch = image_filter([&](auto texel, int x, int y) {
        const double cx = (image_width - 1) / 2.0, cy = (image_height - 1) / 2.0;
        const double u = cx + cosine * (x - cx) - sine * (y - cy),
                     v = cy + sine * (x - cx) + cosine * (y - cy);
        const int i = std::floor(u), j = std::floor(v);
        const auto along_row = [&](int row) {
            return texel(i, row) + (u - i) * (texel(i + 1, row) - texel(i, row));
        };
        return along_row(j) + (v - j) * (along_row(j + 1) - along_row(j));
    });
    launch.arguments.insert(launch.arguments.end(), {value(cosine), value(sine)});
    return launch;
}

ROW(image_box_blur)
{
    return image_filter([](auto texel, int x, int y) {
        int sum = 0;
        for (int i = 0; i < 9; i++)
            sum += texel(x + i % 3 - 1, y + i / 3 - 1);
        return sum / 9.0;
    });
}
