// Reads a SPIR-V program, runs the pass on it and writes it again, from stdin to stdout. On failure it writes
// only the reason, to stderr.
#include "clang-pass/plugin.hpp"

#include <LLVMSPIRVLib/LLVMSPIRVLib.h>
#include <llvm/IR/LLVMContext.h>

#include <sstream>

int main()
{
    llvm::LLVMContext context;
    context.setOpaquePointers(false);
    SPIRV::TranslatorOpts reading;
    reading.enableAllExtensions();
    reading.enableGenArgNameMD();
    const SPIRV::TranslatorOpts writing(SPIRV::VersionNumber::SPIRV_1_0);

    std::stringstream input, output;
    input << std::cin.rdbuf();
    llvm::Module *module = nullptr;
    std::string problem;
    if (llvm::readSpirv(context, reading, input, module, problem))
        problem = gensw::clang_pass::run_pass(*module);
    if (!module || !problem.empty() || !llvm::writeSpirv(module, writing, output, problem)) {
        std::cerr << problem << '\n';
        return 1;
    }
    std::cout << output.rdbuf();
}
