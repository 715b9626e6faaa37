#include "sobel/filter.hpp"
#include "support/unit.hpp"

#include <sys/mman.h>
#include <unistd.h>

using namespace std::string_literals;

namespace {

// A file that has a path and leaves nothing behind.
struct File {
    explicit File(const std::string &bytes)
    {
        assert_int_equal(write(fd, bytes.data(), bytes.size()), bytes.size());
    }
    ~File() { close(fd); }

    int fd = memfd_create("picture", 0);
    std::string path = "/proc/self/fd/" + std::to_string(fd);
};

std::vector<uint8_t> pixels_of(const std::string &bytes)
{
    return sobel::read_picture(File(bytes).path).pixels;
}

std::string refusal_of(const std::string &bytes)
{
    return unit::error_of([&] { pixels_of(bytes); });
}

} // namespace

TEST(every_spelling_of_a_pgm_reads_the_same)
{
    for (const std::string &file : {
             "P2\n3 1\n255\n10 0 255\n"s,
             "\xef\xbb\xbfP2\r\n# a comment\r\n\r\n3\t1\r\n255\r\n10\r\n0\r\n255"s,
             "P2 3 1 51 2 0 51"s,
             "P5\n3 1\n255\n\n\0\xff"s,
             "P5\r3 1\r255\r\n\0\xff"s,
             "P5\r\n3 1\r\n255\r\n\n\0\xff"s,
             "P5\n3 1\n65535\n\n\n\0\0\xff\xff"s,
         })
        assert_true(pixels_of(file) == (std::vector<uint8_t>{10, 0, 255}));
}

TEST(a_bad_file_is_refused_with_the_cause)
{
    assert_contains(refusal_of(""), "neither a PNG nor a PGM");
    assert_contains(refusal_of("P5\n3 1\n255\nab"), "ends before its last pixel");
    assert_contains(refusal_of("P2\n3 x"), "the height is missing");
    assert_contains(refusal_of("P2 1 1 15 16"), "a pixel is 16");
    assert_contains(refusal_of("P5 0 1 255 "), "the size is 0 x 1");
    assert_contains(refusal_of("P5 900000 900000 255 "), "at most 268435456");
    assert_contains(refusal_of("\x89PNG\r\n\x1a\n"), "cannot read");
    assert_contains(unit::error_of([] { sobel::read_picture("/no such file"); }), "No such file");
}

TEST(a_png_reads_back)
{
    const File file("");
    const sobel::Picture picture = sobel::draw_picture(67, 35);
    sobel::write_png(picture, file.path);
    assert_true(sobel::read_picture(file.path).pixels == picture.pixels);
}

TEST(the_host_filter_rounds_and_saturates)
{
    sobel::Picture picture(3, 3);
    picture.at(2, 2) = 70;
    const sobel::Picture edges = sobel::filter_on_host(picture);
    assert_int_equal(edges.at(0, 0), 0);
    assert_int_equal(edges.at(1, 1), 99);  // 70 * sqrt(2)
    assert_int_equal(edges.at(2, 1), 221); // 70 * sqrt(10)
    assert_int_equal(edges.at(2, 2), 255); // 210 * sqrt(2)
}
