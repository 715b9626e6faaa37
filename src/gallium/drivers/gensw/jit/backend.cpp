// From LLVM IR to an object file. The generator has done the vectorising, so the pipeline is short.
#include "jit/groups.hpp"
#include "util/error.hpp"

#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/TypeBasedAliasAnalysis.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Scalar.h>
#include <llvm/Transforms/Utils.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace gensw::jit {
namespace {

constexpr const char *triple = "x86_64-pc-linux-gnu";

std::unique_ptr<llvm::TargetMachine> create_machine(const Target &target)
{
    static const llvm::Target *const x86 = [] {
        llvm::InitializeNativeTarget();
        llvm::InitializeNativeTargetAsmPrinter();
        std::string problem;
        const llvm::Target *found = llvm::TargetRegistry::lookupTarget(triple, problem);
        return found ? found : throw Error("LLVM cannot compile for this host: {}", problem);
    }();
    return std::unique_ptr<llvm::TargetMachine>(
        x86->createTargetMachine(triple, "x86-64", target.features, {}, llvm::Reloc::PIC_,
                                 llvm::CodeModel::Small, llvm::CodeGenOpt::Default));
}

void promote_variables(llvm::Module &module)
{
    llvm::legacy::PassManager passes;
    passes.add(llvm::createPromoteMemoryToRegisterPass());
    passes.add(llvm::createDeadCodeEliminationPass());
    passes.run(module);
}

void optimise(llvm::Module &module, const llvm::TargetMachine &machine)
{
    llvm::legacy::PassManager passes;
    passes.add(llvm::createTargetTransformInfoWrapperPass(machine.getTargetIRAnalysis()));
    passes.add(llvm::createTypeBasedAAWrapperPass());

    passes.add(llvm::createCFGSimplificationPass());
    passes.add(llvm::createEarlyCSEPass(true));
    passes.add(llvm::createLoopRotatePass());
    passes.add(llvm::createLICMPass());
    passes.add(llvm::createEarlyCSEPass(true));
    passes.add(llvm::createAggressiveDCEPass());
    passes.add(llvm::createCFGSimplificationPass());
    passes.run(module);
}

llvm::SmallVector<char, 0> generate(llvm::Module &module, llvm::TargetMachine &machine,
                                    llvm::CodeGenFileType kind)
{
    llvm::SmallVector<char, 0> output;
    llvm::raw_svector_ostream stream(output);
    llvm::legacy::PassManager passes;
    machine.addPassesToEmitFile(passes, stream, nullptr, kind);
    passes.run(module);
    return output;
}

} // namespace

std::vector<std::byte> compile(const Source &source, const Listings &listings)
{
    const std::unique_ptr<llvm::TargetMachine> machine = create_machine(source.target);
    llvm::LLVMContext context;
    context.setOpaquePointers(true);
    context.setDiscardValueNames(!listings.llvm);
    llvm::Module module(source.program.name, context);
    module.setTargetTriple(triple);
    module.setDataLayout(machine->createDataLayout());
    const std::vector<Region> regions = emit_kernel(module, source);

    // LLVM ends the process on IR that it does not expect.
    std::string problem;
    if (llvm::raw_string_ostream stream(problem); llvm::verifyModule(module, &stream))
        throw Error("the JIT made invalid LLVM IR: {}", problem);
    promote_variables(module);
    outline(regions);
    optimise(module, *machine);

    if (listings.llvm)
        llvm::raw_string_ostream(*listings.llvm) << module;
    if (listings.assembly) {
        const auto text = generate(*llvm::CloneModule(module), *machine, llvm::CGFT_AssemblyFile);
        listings.assembly->assign(text.begin(), text.end());
    }
    const auto object = generate(module, *machine, llvm::CGFT_ObjectFile);
    const auto bytes = std::as_bytes(std::span(object.data(), object.size()));
    return {bytes.begin(), bytes.end()};
}

} // namespace gensw::jit
