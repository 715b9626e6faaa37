// Mesa's disk_cache_put() writes from another thread, which we may not wait for inside dlopen, so this writes
// the entry itself. The format is that of src/util/disk_cache_os.c.
#include "setup/empty_libclc.hpp"

#include "nir.h"
#include "nir_serialize.h"
#include "util/crc32.h"
#include "util/disk_cache.h"
#include "util/u_math.h"

#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

#include <fstream>

namespace gensw::clover_compat {
namespace {

constexpr std::string_view libclc_path = "/usr/lib/clc/spirv64-mesa3d-.spv";

template <class T>
std::string bytes_of(const T &value)
{
    return {reinterpret_cast<const char *>(&value), sizeof value};
}

std::string sha1(const std::string &data)
{
    unsigned char digest[SHA1_DIGEST_LENGTH];
    _mesa_sha1_compute(data.data(), data.size(), digest);
    return bytes_of(digest);
}

std::string as_hex(const std::string &digest)
{
    char text[SHA1_DIGEST_STRING_LENGTH];
    _mesa_sha1_format(text, reinterpret_cast<const unsigned char *>(digest.data()));
    return text;
}

// Starts each entry, and is hashed into its name.
std::string driver_keys(const build_id_note &clover)
{
    constexpr uint8_t cache_version = 1, pointer_size = sizeof(void *);
    constexpr uint64_t driver_flags = 0;
    const std::string build(reinterpret_cast<const char *>(build_id_data(&clover)), build_id_length(&clover));
    return bytes_of(cache_version) + as_hex(sha1(build)) + '\0' + "clover-clc" + '\0' +
           bytes_of(pointer_size) + bytes_of(driver_flags);
}

std::string empty_library()
{
    const nir_shader_compiler_options options{};
    nir_shader *library = nir_shader_create(nullptr, MESA_SHADER_KERNEL, &options, nullptr);
    blob serialized;
    blob_init(&serialized);
    nir_serialize(&serialized, library, true);
    std::string result(reinterpret_cast<const char *>(serialized.data), serialized.size);
    blob_finish(&serialized);
    ralloc_free(library);
    return result;
}

std::string cache_entry(std::string keys, const std::string &content)
{
    std::string packed(ZSTD_compressBound(content.size()), '\0');
    packed.resize(ZSTD_compress(packed.data(), packed.size(), content.data(), content.size(), 1));
    const uint32_t header[] = {CACHE_ITEM_TYPE_UNKNOWN, util_hash_crc32(packed.data(), packed.size()),
                               uint32_t(content.size())};
    keys.resize(align(int(keys.size()), alignof(uint32_t)));
    return keys + bytes_of(header) + packed;
}

bool holds(const std::string &path, const std::string &content)
{
    std::string found(content.size(), '\0');
    return std::ifstream(path).read(found.data(), std::streamsize(found.size())) && found == content;
}

// Other processes may be reading it.
void replace_file(const std::string &path, const std::string &content)
{
    const std::string draft = path + '.' + std::to_string(getpid());
    if (!(std::ofstream(draft) << content << std::flush) || rename(draft.c_str(), path.c_str()) != 0)
        unlink(draft.c_str());
}

} // namespace

void cache_empty_libclc(const std::string &cache_folder, void *in_clover)
{
    const build_id_note *clover = build_id_find_nhdr_for_addr(in_clover);
    struct stat libclc;
    if (!clover || stat(libclc_path.data(), &libclc) != 0)
        return;
    const std::string keys = driver_keys(*clover);
    const std::string name = as_hex(sha1(keys + sha1(std::string(libclc_path) + bytes_of(libclc.st_mtim))));

    std::string path;
    for (const std::string &folder : {cache_folder, std::string("/" CACHE_DIR_NAME), '/' + name.substr(0, 2)})
        mkdir((path += folder).c_str(), 0700);
    path += '/' + name.substr(2);

    if (const std::string entry = cache_entry(keys, empty_library()); !holds(path, entry))
        replace_file(path, entry);
}

} // namespace gensw::clover_compat
