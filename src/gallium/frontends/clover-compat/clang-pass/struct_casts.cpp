// Mesa takes a cast from a struct to the type of its first member for that member, and then indexes it with
// a stride of 0: `((int *)&pair)[1]` reads `pair.first`. A cast from the first member itself is safe.
//
//     (int *)&pair     ->     (int *)&pair.first
#include "clang-pass/passes.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

namespace gensw::clang_pass {
namespace {

using namespace llvm;

// Casts of globals hide in constant expressions, which the translator would unfold in the same way.
void unfold_constant_expressions(Instruction &instruction)
{
    auto *phi = dyn_cast<PHINode>(&instruction);
    for (Use &operand : instruction.operands()) {
        auto *expression = dyn_cast<ConstantExpr>(operand);
        if (!expression)
            continue;
        BasicBlock *from = phi ? phi->getIncomingBlock(operand) : nullptr;
        Instruction *unfolded = expression->getAsInstruction(from ? from->getTerminator() : &instruction);
        if (from)
            phi->setIncomingValueForBlock(from, unfolded);
        else
            operand = unfolded;
        unfold_constant_expressions(*unfolded);
    }
}

void cast_from_first_member(CastInst &cast)
{
    if (!cast.getSrcTy()->isPointerTy())
        return;
    Type *outermost = cast.getSrcTy()->getNonOpaquePointerElementType();
    Value *zero = ConstantInt::get(Type::getInt32Ty(cast.getContext()), 0);
    SmallVector<Value *> path{zero};
    for (Type *type = outermost; type->isStructTy() && type->getStructNumElements() > 0;
         type = type->getStructElementType(0))
        path.push_back(zero);
    if (path.size() == 1)
        return;

    Value *member = GetElementPtrInst::CreateInBounds(outermost, cast.getOperand(0), path, "", &cast);
    if (member->getType() != cast.getDestTy())
        return cast.setOperand(0, member);
    cast.replaceAllUsesWith(member);
    cast.eraseFromParent();
}

} // namespace

void guard_struct_casts(Function &function)
{
    for (Instruction *instruction : find_all<Instruction>(function))
        unfold_constant_expressions(*instruction);
    for (CastInst *cast : find_all<CastInst>(function))
        cast_from_first_member(*cast);
}

} // namespace gensw::clang_pass
