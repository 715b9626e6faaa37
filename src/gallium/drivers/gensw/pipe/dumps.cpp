#include "pipe/dumps.hpp"

#include "nir/translate.hpp"
#include "runtime/listing.hpp"
#include "tgsi/text.hpp"
#include "util/debug.hpp"
#include "util/error.hpp"
#include "util/files.hpp"

#include "util/crc32.h"
#include "util/u_debug.h"

#include <unistd.h>

#include <cstring>

namespace gensw::pipe {
namespace {

constexpr size_t longest_name = 120;

enum Stage : uint64_t { Nir = 1, Tgsi = 2, Eu = 4, Gen = 8, Llvm = 16, Asm = 32 };

constexpr debug_named_value stage_names[] = {
    {"nir", Nir}, {"tgsi", Tgsi}, {"eu", Eu}, {"gen", Gen}, {"llvm", Llvm}, {"asm", Asm}, {},
};

// Empty if the variable is not set.
std::string folder_in(const char *variable)
{
    const char *folder = std::getenv(variable);
    return folder && *folder ? std::string(folder) + '/' : "";
}

bool exists(const std::string &path)
{
    return access(path.c_str(), F_OK) == 0;
}

std::string short_name(const tgsi::Shader &shader)
{
    return tgsi::plain_name(shader.name).substr(0, longest_name);
}

// Source lines are left out, so that a comment in the source renames nothing.
std::string unique_name(tgsi::Shader shader)
{
    shader.lines.clear();
    const std::string text = tgsi::print(shader);
    return fmt::format("{}-{:08x}", short_name(shader), util_hash_crc32(text.data(), text.size()));
}

void save_stages(const std::string &folder, const tgsi::Shader &shader, const std::string &nir)
{
    const uint64_t stages = debug_get_flags_option("GENSW_DUMP_STAGES", stage_names, ~uint64_t{0});
    const std::string stem = folder + unique_name(shader);
    if (stages & Nir && !nir.empty())
        write_file(stem + ".nir", nir);
    // A file of this name either is the same or holds somebody's edits.
    if (stages & Tgsi && !exists(stem + ".tgsi"))
        write_file(stem + ".tgsi", tgsi::print(shader));
    if (!(stages & (Eu | Gen | Llvm | Asm)))
        return;

    const runtime::Listing listing(shader);
    if (stages & Eu)
        write_file(stem + ".eu", listing.eu_code());
    if (stages & Gen)
        write_file(stem + ".gen", listing.gen_code());
    const auto [llvm, assembly] = stages & (Llvm | Asm) ? listing.host_code() : runtime::Listing::HostCode{};
    if (stages & Llvm)
        write_file(stem + ".ll", llvm);
    if (stages & Asm)
        write_file(stem + ".s", assembly);
}

void if_dumping(auto action) noexcept
try {
    if (const std::string folder = folder_in("GENSW_DUMP_DIR"); !folder.empty())
        action(folder);
} catch (const std::exception &error) {
    warn(fmt::format("a kernel was not dumped: {}", error.what()));
}

} // namespace

void dump_kernel(std::span<const std::byte> serialized_nir) noexcept
{
    if_dumping([&](const std::string &folder) {
        std::string listing;
        const tgsi::Shader shader = nir::translate(serialized_nir, &listing);
        save_stages(folder, shader, listing);
    });
}

void dump_kernel(const tgsi::Shader &shader) noexcept
{
    if_dumping([&](const std::string &folder) { save_stages(folder, shader, ""); });
}

tgsi::Shader with_replacement(tgsi::Shader shader)
{
    const std::string folder = folder_in("GENSW_REPLACE_DIR");
    if (folder.empty())
        return shader;
    if (!exists(folder))
        throw Error("GENSW_REPLACE_DIR names {}: {}", folder, std::strerror(errno));

    for (const std::string &name : {unique_name(shader), short_name(shader)}) {
        const std::string path = folder + name + ".tgsi";
        if (!exists(path))
            continue;
        tgsi::Shader edited = tgsi::parse(read_file(path), path);
        warn(fmt::format("kernel {} is replaced by {}", shader.name, path));
        edited.name = shader.name;
        // The launch places __local arguments behind the original's variables.
        edited.local_bytes = std::max(edited.local_bytes, shader.local_bytes);
        return edited;
    }
    return shader;
}

} // namespace gensw::pipe
