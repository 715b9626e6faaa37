#include "environment.hpp"

#include "nir/translate.hpp"
#include "setup/clang_options.hpp"
#include "setup/empty_libclc.hpp"
#include "sim/settings.hpp"

#include "nir.h"
#include "util/crc32.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <cstdlib>

namespace gensw::target {
namespace {

constexpr const char *cache_variable = "MESA_SHADER_CACHE_DIR";
constexpr const char *layers_variable = "OPENCL_LAYERS";

std::string get(const char *variable)
{
    const char *value = std::getenv(variable);
    return value ? value : "";
}

// Clover caches libclc as the driver's NIR options shape it, but leaves those options out of the key. In a
// shared folder we would inherit llvmpipe's software fma, and llvmpipe our real one.
std::string cache_subfolder()
{
    const nir_shader_compiler_options *options = nir::compiler_options();
    return fmt::format("/gensw-libclc-{:08x}", util_hash_crc32(options, sizeof *options));
}

std::string cache_root()
{
    for (const char *variable : {cache_variable, "XDG_CACHE_HOME"})
        if (std::string folder = get(variable); !folder.empty())
            return folder;
    return get("HOME") + "/.cache";
}

std::string tool_options()
{
    using namespace clover_compat;
    switch (sim::active_tool()) {
    case sim::Tool::Profile: return fmt::format("{} {}", source_line_options, profile_option);
    case sim::Tool::Check:
        return fmt::format("{} {} {}", source_line_options, check_option, no_optimization_option);
    default: return "";
    }
}

// The first layer of the list is the nearest to the driver.
void add_layer(const std::string &path)
{
    const std::string others = get(layers_variable);
    if (others.find(path) == std::string::npos)
        setenv(layers_variable, (others.empty() ? path : path + ':' + others).c_str(), true);
}

} // namespace

void enter_environment(const std::string &folder, void *in_clover)
{
    clover_compat::set_clang_options(tool_options());
    add_layer(folder + "/gensw-layer.so");
    setenv("CLOVER_DEVICE_CLC_VERSION_OVERRIDE", "3.0", false);

    const std::string root = cache_root();
    mkdir(root.c_str(), 0700); // Mesa makes only the last folder of the path
    setenv(cache_variable, (root + cache_subfolder()).c_str(), true);
    clover_compat::cache_empty_libclc(root + cache_subfolder(), in_clover);
}

void leave_inherited_cache()
{
    const std::string cache = get(cache_variable), subfolder = cache_subfolder();
    if (cache.ends_with(subfolder))
        setenv(cache_variable, cache.substr(0, cache.size() - subfolder.size()).c_str(), true);
}

} // namespace gensw::target
