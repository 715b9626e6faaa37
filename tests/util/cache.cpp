#include "util/cache.hpp"

#include <filesystem>
#include <fstream>
#include <random>

#include "support/unit.hpp"

using namespace gensw;
namespace fs = std::filesystem;

namespace {

// An empty cache of at most 1 MiB, which the first use opens.
struct Folder {
    fs::path path;

    Folder()
    {
        std::string pattern = fs::temp_directory_path() / "gensw cache XXXXXX";
        path = mkdtemp(pattern.data());
        setenv("XDG_CACHE_HOME", path.c_str(), 1);
        setenv("MESA_SHADER_CACHE_MAX_SIZE", "1M", 1);
        unsetenv("MESA_SHADER_CACHE_DIR");
        unsetenv("MESA_SHADER_CACHE_DISABLE");
    }
    ~Folder() { fs::remove_all(path); }

    std::vector<fs::path> entries() const
    {
        std::vector<fs::path> found;
        for (const auto &entry : fs::recursive_directory_iterator(path))
            if (entry.is_regular_file() && entry.path().filename() != "index")
                found.push_back(entry.path());
        return found;
    }
};
const Folder folder;

std::vector<std::byte> noise(size_t size, unsigned seed)
{
    std::minstd_rand random(seed);
    std::vector<std::byte> bytes(size);
    for (std::byte &byte : bytes)
        byte = std::byte(random() >> 8);
    return bytes;
}

} // namespace

TEST(digest_tells_kinds_and_parts_apart)
{
    const std::vector<std::byte> bytes = noise(8, 1);
    const std::span all(bytes);
    assert_true(digest("a", {all}) == digest("a", {all}));
    assert_true(digest("a", {all}) != digest("b", {all}));
    assert_true(digest("a", {all.first(3), all.subspan(3)}) != digest("a", {all.first(4), all.subspan(4)}));
}

TEST(cache_survives_damage_to_any_byte)
{
    const std::vector<std::byte> content = noise(40, 2);
    const Digest name = digest("damaged", {});
    assert_false(cache_load(name).has_value());
    cache_store(name, content);
    const fs::path file = folder.entries().at(0);
    for (auto at = std::streamoff(fs::file_size(file)); at-- > 0;) {
        assert_true(cache_load(name) == content);
        std::fstream(file).seekp(at).put('\x5a');
        assert_true(cache_load(name).value_or(content) == content);
        cache_store(name, content);
    }
    fs::resize_file(file, 10);
    assert_false(cache_load(name).has_value());
}

TEST(cache_stays_within_its_bound)
{
    for (unsigned n = 1; n < 60; n++) {
        const std::vector<std::byte> content = noise(100'000, n);
        cache_store(digest("large", {content}), content);
    }
    uintmax_t total = 0;
    for (const fs::path &entry : folder.entries())
        total += fs::file_size(entry);
    assert_in_range(total, 100'000, 1'200'000);
}
