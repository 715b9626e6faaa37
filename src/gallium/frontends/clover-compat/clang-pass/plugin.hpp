// What the plugin library exports besides LLVM's entry point.
#pragma once

#include <string>
#include <string_view>

namespace llvm {
class Module;
}

#pragma GCC visibility push(default)

// The library's own absolute path.
extern "C" const char *gensw_clang_pass_path();

namespace gensw::clang_pass {

// Stands in for the kernels of a program that has none. The layer hides it.
inline constexpr const char *placeholder_kernel = "__gensw_placeholder";

// Runs the pass. Returns the reason why Clover must not see the program, or nothing.
std::string run_pass(llvm::Module &module);

struct PreparedSpirv {
    std::string code;    // empty if the program is refused
    std::string problem; // why
};

// The same for a program that comes as SPIR-V, and so never meets Clang.
PreparedSpirv prepare_spirv(std::string_view code);

} // namespace gensw::clang_pass

#pragma GCC visibility pop
