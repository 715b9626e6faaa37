#include "installation.hpp"

#include "util/u_debug.h"

#include <filesystem>

namespace gensw::cli {

namespace fs = std::filesystem;

std::string find_module(const Module &module)
{
    const fs::path here = fs::read_symlink("/proc/self/exe").parent_path();
    const fs::path to_modules = fs::path(GENSW_MODULE_DIR).lexically_relative(GENSW_BIN_DIR);
    const fs::path installed = (here / to_modules / module.file).lexically_normal();
    const fs::path built = (here / "../.." / module.source_folder / module.file).lexically_normal();
    for (const fs::path &path : {installed, built})
        if (fs::exists(path))
            return path;
    throw Error("cannot find {} or {}", installed.string(), built.string());
}

Environment driver_environment()
{
    std::string search_path = fs::path(find_module(driver_module)).parent_path();
    if (search_path.find(':') != std::string::npos)
        throw Error("Mesa cannot load a driver from '{}', because the path holds a colon", search_path);
    if (const char *others = std::getenv("GALLIUM_PIPE_SEARCH_DIR"))
        search_path += std::string(":") + others;

    Environment environment{{"GALLIUM_PIPE_SEARCH_DIR", search_path}};
    if (!debug_get_bool_option("GENSW_OPENCL", false) || std::getenv("GALLIUM_DRIVER"))
        environment["GALLIUM_DRIVER"] = "gensw";
    // Most programs take the first platform, so show them Clover alone.
    if (!std::getenv("OCL_ICD_VENDORS"))
        environment["OCL_ICD_VENDORS"] = "libMesaOpenCL.so.1";
    return environment;
}

} // namespace gensw::cli
