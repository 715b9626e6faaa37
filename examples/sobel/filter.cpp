#include "filter.hpp"

#include <algorithm>
#include <cmath>

namespace sobel {
namespace {

int clamped(const Picture &picture, int x, int y)
{
    return picture.at(std::clamp(x, 0, picture.width - 1), std::clamp(y, 0, picture.height - 1));
}

} // namespace

Picture filter_on_host(const Picture &picture)
{
    Picture edges(picture.width, picture.height);
    for (int y = 0; y < picture.height; y++)
        for (int x = 0; x < picture.width; x++) {
            const auto p = [&](int dx, int dy) { return clamped(picture, x + dx, y + dy); };
            const int gx = p(1, -1) + 2 * p(1, 0) + p(1, 1) - p(-1, -1) - 2 * p(-1, 0) - p(-1, 1);
            const int gy = p(-1, 1) + 2 * p(0, 1) + p(1, 1) - p(-1, -1) - 2 * p(0, -1) - p(1, -1);
            edges.at(x, y) = std::min(std::lround(std::sqrt(gx * gx + gy * gy)), 255l);
        }
    return edges;
}

std::vector<uint8_t> with_margins(const Picture &picture)
{
    const int width = whole_tiles(picture.width), height = whole_tiles(picture.height);
    std::vector<uint8_t> bytes;
    bytes.reserve(size_t(width + 32) * (height + 2));
    for (int y = -1; y <= height; y++)
        for (int x = -16; x < width + 16; x++)
            bytes.push_back(clamped(picture, x, y));
    return bytes;
}

std::array<size_t, 2> range_of(int version, const Picture &picture)
{
    const size_t width = whole_tiles(picture.width), height = whole_tiles(picture.height);
    return {version >= 2 ? width / 16 : width, version >= 5 ? height / 16 : height};
}

} // namespace sobel
