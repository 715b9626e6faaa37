#include "picture.hpp"

#include <fmt/core.h>
#include <png.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>
#include <memory>
#include <sstream>
#include <stdexcept>

namespace sobel {
namespace {

Picture decode_png(const std::string &bytes)
{
    png_image png{.version = PNG_IMAGE_VERSION};
    const std::unique_ptr<png_image, decltype(&png_image_free)> release(&png, png_image_free);
    if (!png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()))
        throw std::runtime_error(png.message);
    png.format = PNG_FORMAT_GRAY;
    png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    Picture picture(png.width, png.height);
    if (!png_image_finish_read(&png, nullptr, picture.pixels.data(), 0, nullptr))
        throw std::runtime_error(png.message);
    return picture;
}

int64_t read_number(std::istream &in, const char *what)
{
    for (std::string comment; (in >> std::ws).peek() == '#';)
        std::getline(in, comment);
    int64_t number = 0;
    if (!(in >> number) || number < 0)
        throw std::runtime_error(fmt::format("{} is missing or no whole number", what));
    return number;
}

int64_t read_raw_sample(std::istream &in, int64_t white)
{
    const int first = in.get();
    const int sample = white > 255 ? first * 256 + in.get() : first;
    if (!in)
        throw std::runtime_error("the file ends before its last pixel");
    return sample;
}

Picture decode_pgm(const std::string &bytes)
{
    const bool raw = bytes[1] == '5';
    std::istringstream in(bytes.substr(2));
    const int64_t width = read_number(in, "the width"), height = read_number(in, "the height");
    const int64_t white = read_number(in, "the greatest grey value");
    if (white < 1 || white > 65535)
        throw std::runtime_error(fmt::format("the greatest grey value is {}, not 1 to 65535", white));
    Picture picture(width, height);

    // One space ends the header. After a CR, an LF is the first pixel unless the pixels are there without it.
    const int64_t raster_bytes = width * height * (white > 255 ? 2 : 1);
    if (in.get() == '\r' && in.peek() == '\n' && in.rdbuf()->in_avail() > raster_bytes)
        in.get();

    for (uint8_t &pixel : picture.pixels) {
        const int64_t sample = raw ? read_raw_sample(in, white) : read_number(in, "a pixel");
        if (sample > white)
            throw std::runtime_error(fmt::format("a pixel is {}, above the greatest grey value", sample));
        pixel = (sample * 255 + white / 2) / white;
    }
    return picture;
}

Picture decode(const std::string &bytes)
{
    if (bytes.starts_with("\xef\xbb\xbf"))
        return decode(bytes.substr(3));
    if (bytes.starts_with("\x89PNG"))
        return decode_png(bytes);
    if (bytes.starts_with("P2") || bytes.starts_with("P5"))
        return decode_pgm(bytes);
    throw std::runtime_error("it is neither a PNG nor a PGM file");
}

} // namespace

Picture::Picture(int64_t columns, int64_t rows) : width(columns), height(rows)
{
    if (std::min(columns, rows) < 1 || std::max(columns, rows) > max_side || columns * rows > max_pixels)
        throw std::runtime_error(fmt::format("the size is {} x {}, but a picture has 1 to {} pixels a side "
                                             "and at most {} in all",
                                             columns, rows, max_side, max_pixels));
    pixels.resize(columns * rows);
}

Picture read_picture(const std::string &path)
try {
    std::ifstream file(path, std::ios::binary);
    if (!file)
        throw std::runtime_error(std::strerror(errno));
    std::ostringstream bytes;
    bytes << file.rdbuf();
    return decode(bytes.str());
} catch (const std::runtime_error &error) {
    throw std::runtime_error(fmt::format("cannot read {}: {}", path, error.what()));
}

void write_png(const Picture &picture, const std::string &path)
{
    png_image png{.version = PNG_IMAGE_VERSION,
                  .width = png_uint_32(picture.width),
                  .height = png_uint_32(picture.height),
                  .format = PNG_FORMAT_GRAY};
    // Encoded in memory, since libpng removes a file that it fails to write.
    std::vector<char> bytes(PNG_IMAGE_PNG_SIZE_MAX(png));
    png_alloc_size_t size = bytes.size();
    if (!png_image_write_to_memory(&png, bytes.data(), &size, 0, picture.pixels.data(), 0, nullptr))
        throw std::runtime_error(fmt::format("cannot encode {}: {}", path, png.message));
    if (!std::ofstream(path, std::ios::binary).write(bytes.data(), size).flush())
        throw std::runtime_error(fmt::format("cannot write {}: {}", path, std::strerror(errno)));
}

Picture draw_picture(int64_t width, int64_t height)
{
    Picture picture(width, height);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            const double radius = std::hypot(x - 0.5 * width, y - 0.5 * height) / std::min(width, height);
            const int rings = int(radius * 25) % 2 ? 230 : 40;
            const int board = (x / 64 + y / 64) % 2 * 50 + 160 * x / width;
            picture.at(x, y) = radius < 0.4 ? rings : board;
        }
    return picture;
}

} // namespace sobel
