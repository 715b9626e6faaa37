// Linkage and names. Clover translates, validates and parses whatever is left in the module, the last once
// for each kernel.
#include "clang-pass/passes.hpp"
#include "clang-pass/plugin.hpp"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Pass.h>
#include <llvm/Transforms/IPO.h>

namespace gensw::clang_pass {

using namespace llvm;

// Right only if nothing is linked to the program later.
void keep_only_kernels_visible(Module &module)
{
    for (GlobalObject &object : module.global_objects()) {
        const auto *function = dyn_cast<Function>(&object);
        if (!object.isDeclaration() && !(function && is_kernel(*function)))
            object.setLinkage(GlobalValue::InternalLinkage);
    }
}

void drop_unused_globals(Module &module)
{
    for (const char *name : {"llvm.used", "llvm.compiler.used", "llvm.global.annotations"})
        if (GlobalVariable *list = module.getNamedGlobal(name))
            list->eraseFromParent();
    legacy::PassManager passes;
    passes.add(createGlobalDCEPass());
    passes.run(module);
}

// Parameters keep theirs, for clGetKernelArgInfo.
void drop_local_names(Function &function)
{
    for (BasicBlock &block : function) {
        block.setName("");
        for (Instruction &instruction : block)
            instruction.setName("");
    }
}

// The translator takes any function with a mangled name for a built-in, even one that has a body.
void rename_internal_functions(Module &module)
{
    for (Function &function : module)
        if (function.hasLocalLinkage() && function.getName().startswith("_"))
            function.setName("own" + function.getName());
}

// A SPIR-V module must have an entry point or an export.
void add_placeholder_if_empty(Module &module)
{
    if (!module.empty() || !module.global_empty())
        return;
    LLVMContext &context = module.getContext();
    Function *kernel = Function::Create(FunctionType::get(Type::getVoidTy(context), false),
                                        GlobalValue::ExternalLinkage, placeholder_kernel, module);
    kernel->setCallingConv(CallingConv::SPIR_KERNEL);
    ReturnInst::Create(context, BasicBlock::Create(context, "", kernel));
}

} // namespace gensw::clang_pass
