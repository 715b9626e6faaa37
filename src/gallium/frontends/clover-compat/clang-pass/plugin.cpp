#include "clang-pass/plugin.hpp"

#include "clang-pass/passes.hpp"
#include "util/error.hpp"

#include <llvm/ADT/Triple.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/PassPlugin.h>

#include <dlfcn.h>

namespace {

struct PrepareForClover : llvm::PassInfoMixin<PrepareForClover> {
    static bool isRequired() { return true; }

    static llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &)
    {
        // Clover's other devices get our options too. Those that compile to their own ISA need no mends.
        if (!llvm::Triple(module.getTargetTriple()).isSPIR())
            return llvm::PreservedAnalyses::all();
        if (const std::string problem = gensw::clang_pass::run_pass(module); !problem.empty())
            module.getContext().emitError(problem);
        return llvm::PreservedAnalyses::none();
    }
};

void register_pass(llvm::PassBuilder &builder)
{
    builder.registerOptimizerLastEPCallback(
        [](llvm::ModulePassManager &passes, llvm::OptimizationLevel) { passes.addPass(PrepareForClover()); });
}

} // namespace

extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo llvmGetPassPluginInfo()
{
    return {LLVM_PLUGIN_API_VERSION, "gensw", GENSW_VERSION, register_pass};
}

const char *gensw_clang_pass_path()
{
    static const char *const path = [] {
        Dl_info library;
        dladdr(reinterpret_cast<void *>(register_pass), &library);
        const char *absolute = realpath(library.dli_fname, nullptr);
        return absolute ? absolute : library.dli_fname;
    }();
    return path;
}

std::string gensw::clang_pass::run_pass(llvm::Module &module)
try {
    prepare_for_clover(module);
    return {};
} catch (const Error &error) {
    return error.what();
}
