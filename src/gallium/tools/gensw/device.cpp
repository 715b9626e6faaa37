#include "device.hpp"

#include "installation.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <sstream>

namespace gensw::cli {
namespace {

std::string query_text(auto query, auto... arguments)
{
    size_t size = 0;
    query(arguments..., 0, nullptr, &size);
    std::string text(size, '\0');
    query(arguments..., size, text.data(), nullptr);
    return text.c_str();
}

template <class Object>
std::vector<Object> query_list(auto query, auto... arguments)
{
    cl_uint count = 0;
    query(arguments..., 0, nullptr, &count);
    std::vector<Object> objects(count);
    if (count)
        query(arguments..., count, objects.data(), nullptr);
    return objects;
}

std::string setting(const char *variable)
{
    const char *value = std::getenv(variable);
    return value ? fmt::format("{} is '{}'", variable, value) : fmt::format("{} is not set", variable);
}

std::string why_clover_lacks_us(cl_platform_id clover)
{
    const char *driver = std::getenv("GALLIUM_DRIVER");
    if (driver && *driver ? driver != std::string_view("gensw") : !std::getenv("GENSW_OPENCL"))
        return setting("GALLIUM_DRIVER") + ", and must be 'gensw'";
    const std::string module = find_module(driver_module);
    if (!dlopen(module.c_str(), RTLD_LAZY | RTLD_NOLOAD) && !std::getenv("GALLIUM_PIPE_SEARCH_DIR"))
        return fmt::format("Clover does not look for drivers in the folder of {}, and {}", module,
                           setting("GALLIUM_PIPE_SEARCH_DIR"));
    if (!dlopen(module.c_str(), RTLD_LAZY | RTLD_NOLOAD))
        return dlopen(module.c_str(), RTLD_NOW)
                   ? fmt::format("Clover did not load {}; {}", module, setting("GALLIUM_PIPE_SEARCH_DIR"))
                   : dlerror();
    const std::string version = query_text(clGetPlatformInfo, clover, CL_PLATFORM_VERSION);
    if (!version.ends_with(" " PACKAGE_VERSION))
        return fmt::format("Clover is '{}', and this gensw was built for Mesa " PACKAGE_VERSION, version);
    return "Clover loaded the driver but dropped its device, as it does when libclc-15 is not installed";
}

void print_log(const std::string &log, const std::string &file_name)
{
    constexpr std::string_view clovers_name = "input.cl";
    std::istringstream lines(log);
    for (std::string line; std::getline(lines, line);)
        fmt::print(stderr, "{}\n",
                   line.starts_with(clovers_name) ? file_name + line.substr(clovers_name.size()) : line);
}

} // namespace

std::string device_text(cl_device_id device, cl_device_info what)
{
    return query_text(clGetDeviceInfo, device, what);
}

cl_device_id find_device()
{
    for (cl_platform_id platform : query_list<cl_platform_id>(clGetPlatformIDs)) {
        if (query_text(clGetPlatformInfo, platform, CL_PLATFORM_NAME) != "Clover")
            continue;
        for (cl_device_id device : query_list<cl_device_id>(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL))
            if (device_text(device, CL_DEVICE_NAME).starts_with("gensw"))
                return device;
        throw Error("{}", why_clover_lacks_us(platform));
    }
    throw Error("OpenCL has no Clover platform: it comes with mesa-opencl-icd, and {}",
                setting("OCL_ICD_VENDORS"));
}

std::vector<std::string> build_program(cl_device_id device, const std::string &source,
                                       const std::string &file_name, const std::string &options)
{
    const char *text = source.c_str();
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    cl_program program = clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
    const cl_int status = clBuildProgram(program, 0, nullptr, options.c_str(), nullptr, nullptr);
    print_log(query_text(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG), file_name);
    std::istringstream list(query_text(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES));
    clReleaseProgram(program);
    clReleaseContext(context);
    if (status != CL_SUCCESS)
        throw Error("the build of {} failed with OpenCL error {}", file_name, status);

    std::vector<std::string> names;
    for (std::string name; std::getline(list, name, ';');)
        names.push_back(name);
    return names;
}

} // namespace gensw::cli
