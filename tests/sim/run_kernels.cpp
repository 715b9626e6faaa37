// Launches the kernels of a file in kernels/, and prints a weighted sum of what each left in its first
// buffer.
#include "support/opencl.hpp"

#include <cstdio>
#include <fstream>
#include <numeric>
#include <sstream>

namespace {

constexpr int group = 16;

void run(const ocl::Program &program, const std::string &name, int items)
{
    std::vector<int> numbers(items);
    const ocl::Buffer a(numbers);
    std::iota(numbers.begin(), numbers.end(), 0);
    const ocl::Buffer b(numbers);
    const ocl::Local local{group * sizeof(int)};
    ocl::Kernel(program, name).run({.global = {size_t(items)}, .local = {group}}, a, b, local, local, items);

    unsigned long long sum = 0, position = 0;
    for (const unsigned value : a.read<unsigned>())
        sum += value * ++position;
    std::printf("%s %llu\n", name.c_str(), sum);
    std::fflush(stdout);
}

} // namespace

int main(int argc, char **argv)
try {
    if (argc < 2)
        throw std::runtime_error(
            "usage: run_kernels FILE [KERNEL [WORK-ITEMS]], from the folder of its headers");
    std::stringstream source;
    source << std::ifstream(argv[1]).rdbuf();
    const ocl::Program program(source.str(), "-I. -w");
    std::istringstream names(
        argc > 2 ? argv[2]
                 : ocl::info<std::string>(clGetProgramInfo, cl_program(program), CL_PROGRAM_KERNEL_NAMES));
    for (std::string name; std::getline(names, name, ';');)
        run(program, name, argc > 3 ? std::stoi(argv[3]) : 64);
    return 0;
} catch (const std::exception &error) {
    std::fprintf(stderr, "run_kernels: %s\n", error.what());
    return 2;
}
