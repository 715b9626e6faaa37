// Mesa places a variable by its type alone. One that asks for more alignment becomes an array of vectors that
// have it, as far as vectors go.
#include "clang-pass/passes.hpp"

#include <llvm/IR/IRBuilder.h>

namespace gensw::clang_pass {
namespace {

using namespace llvm;

// Null if the type needs no change.
Type *aligned_type(const Module &module, Type *type, Align wanted)
{
    constexpr uint64_t largest_vector = 128;
    const DataLayout &layout = module.getDataLayout();
    const uint64_t unit = std::min(wanted.value(), largest_vector);
    if (!type->isSized() || unit <= layout.getABITypeAlign(type).value())
        return nullptr;
    Type *element = Type::getIntNTy(module.getContext(), 8 * std::min<uint64_t>(unit, 8));
    return ArrayType::get(unit > 8 ? FixedVectorType::get(element, unit / 8) : element,
                          divideCeil(layout.getTypeAllocSize(type), unit));
}

bool looks_at_private_addresses(Function &function)
{
    return any_of(find_all<PtrToIntInst>(function),
                  [](PtrToIntInst *cast) { return points_into(*cast->getOperand(0), private_space); });
}

void align_private_variables(Function &function)
{
    for (AllocaInst *variable : find_all<AllocaInst>(function))
        if (Type *type =
                aligned_type(*function.getParent(), variable->getAllocatedType(), variable->getAlign())) {
            Value *aligned = IRBuilder<>(variable).CreateAlloca(type);
            Instruction *first_other =
                &*find_if(*variable->getParent(), [](Instruction &x) { return !isa<AllocaInst>(x); });
            variable->replaceAllUsesWith(
                IRBuilder<>(first_other).CreateBitCast(aligned, variable->getType()));
            variable->eraseFromParent();
        }
}

void align_local_variables(Module &module)
{
    for (GlobalVariable &variable : make_early_inc_range(module.globals())) {
        Type *type = aligned_type(module, variable.getValueType(), variable.getAlign().valueOrOne());
        if (!type || !points_into(variable, local_space))
            continue;
        auto *aligned = new GlobalVariable(module, type, false, variable.getLinkage(), UndefValue::get(type),
                                           "", &variable, GlobalValue::NotThreadLocal, local_space);
        aligned->takeName(&variable);
        variable.replaceAllUsesWith(ConstantExpr::getBitCast(aligned, variable.getType()));
        variable.eraseFromParent();
    }
}

} // namespace

void align_variables(Module &module)
{
    align_local_variables(module);
    // SROA leaves pieces with their parent's alignment, whose types are better kept unless anyone can tell.
    if (any_of(module, looks_at_private_addresses))
        for_each(module, align_private_variables);
}

} // namespace gensw::clang_pass
