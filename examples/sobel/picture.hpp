// Grey pictures of 8 bits a pixel, and their files. Failures throw std::runtime_error.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace sobel {

// With its margins, a picture this large still has indices that fit an int.
constexpr int64_t max_side = 1000000, max_pixels = 1 << 28;

struct Picture {
    // Black. Refuses a size past the limits.
    Picture(int64_t columns, int64_t rows);

    uint8_t &at(int x, int y) { return pixels[size_t(y) * width + x]; }
    uint8_t at(int x, int y) const { return pixels[size_t(y) * width + x]; }

    int width, height;
    std::vector<uint8_t> pixels;
};

// Reads a PNG of any colour type, or a plain or raw PGM.
Picture read_picture(const std::string &path);
void write_png(const Picture &picture, const std::string &path);

// Rings, a chequerboard and a gradient.
Picture draw_picture(int64_t width, int64_t height);

} // namespace sobel
