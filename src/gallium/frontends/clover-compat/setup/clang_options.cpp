#include "setup/clang_options.hpp"

#include "clang-pass/plugin.hpp"

#include <link.h>

#include <cstdlib>
#include <string_view>

namespace gensw::clover_compat {
namespace {

// Our options stand between these two, so that a child process can find them.
constexpr std::string_view first_option = "-U__GENSW_BEGIN";
constexpr std::string_view last_option = "-U__GENSW_END";

// Clover splits options at spaces and knows quotes and backslashes.
std::string escaped(std::string_view path)
{
    std::string result;
    for (const char c : path) {
        if (c == ' ' || c == '"' || c == '\'' || c == '\\')
            result += '\\';
        result += c;
    }
    return result;
}

// These drivers link a libclc that has opaque pointers. Clover loads them before any software driver.
bool serves_amd_gpu()
{
    const auto is_amd_driver = [](dl_phdr_info *library, size_t, void *) -> int {
        const std::string_view path = library->dlpi_name;
        return path.ends_with("/pipe_radeonsi.so") || path.ends_with("/pipe_r600.so");
    };
    return dl_iterate_phdr(is_amd_driver, nullptr) != 0;
}

void set_our_part(const char *variable, const std::string &options)
{
    const char *old = std::getenv(variable);
    std::string value = old ? old : "";
    const std::string ours = std::string(first_option) + ' ' + options + ' ' + std::string(last_option);

    const size_t begin = value.find(first_option);
    const size_t end = value.find(last_option, begin);
    if (end != std::string::npos)
        value.replace(begin, end + last_option.size() - begin, ours);
    else
        value += value.empty() ? ours : ' ' + ours;
    setenv(variable, value.c_str(), 1);
}

} // namespace

void set_clang_options(const std::string &more_options)
{
    const std::string plugin = escaped(gensw_clang_pass_path());
    // Clover includes "opencl-c.h", and finds ours beside the plugin before Clang's.
    std::string options = "-fdeclare-opencl-builtins -I" + plugin.substr(0, plugin.rfind('/')) +
                          " -fpass-plugin=" + plugin + ' ' + more_options;
    if (!serves_amd_gpu())
        options += std::string(" ") + typed_pointers_option;
    set_our_part("CLOVER_EXTRA_COMPILE_OPTIONS", options);
    set_our_part("CLOVER_EXTRA_BUILD_OPTIONS", options + " -default-function-attr gensw-whole-program");
}

} // namespace gensw::clover_compat
