// The Sobel filter on the host, and the shape in which the kernels take a picture.
#pragma once

#include "picture.hpp"

#include <array>

namespace sobel {

// min(255, sqrt(gx^2 + gy^2)), rounded to nearest. Pixels beyond an edge repeat it.
Picture filter_on_host(const Picture &picture);

// The kernels work on whole tiles of 16 x 16 pixels.
constexpr int whole_tiles(int pixels)
{
    return (pixels + 15) / 16 * 16;
}

// The kernels' input: whole tiles, with 16 more columns and one more row on each side.
std::vector<uint8_t> with_margins(const Picture &picture);

// The global size of the kernel sobel_vN.
std::array<size_t, 2> range_of(int version, const Picture &picture);

} // namespace sobel
