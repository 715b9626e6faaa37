// Mesa takes a cast from a struct to the type of its first member for that member, and then indexes it with
// a stride of 0: `((int *)&pair)[1]` reads `pair.first`. A cast from the first member itself is safe.
//
//     (int *)&pair     ->     (int *)&pair.first
#include "clang-pass/passes.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/IRBuilder.h>

namespace gensw::clang_pass {
namespace {

using namespace llvm;

// Casts of globals hide in constant expressions, which the translator would unfold in the same way.
void unfold_constant_expressions(Instruction &instruction)
{
    auto *phi = dyn_cast<PHINode>(&instruction);
    for (Use &operand : instruction.operands()) {
        // Clang leaves as_uchar4(3u) as a cast of <1 x i32>, a type that SPIR-V lacks.
        if (auto *number = dyn_cast<ConstantExpr>(operand); number && !number->getType()->isPointerTy())
            operand = ConstantFoldConstant(number, instruction.getModule()->getDataLayout());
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

// Mesa does not see through arithmetic on an address, not even an addition of 0.
void replace_by_sum(Instruction &pointer, Value *base, Value *offset)
{
    IRBuilder<> builder(&pointer);
    Value *address = builder.CreatePtrToInt(base, builder.getInt64Ty());
    address = builder.Insert(BinaryOperator::CreateAdd(address, offset));
    pointer.replaceAllUsesWith(builder.CreateIntToPtr(address, pointer.getType()));
    pointer.eraseFromParent();
}

// Mesa takes a component of a private vector to lie outside it, and drops the access. Only SROA forms such an
// address, where a volatile access keeps the vector in memory.
void hide_vector_component(GetElementPtrInst &component)
{
    if (component.getAddressSpace() != 0 || component.getNumIndices() < 2)
        return;
    const SmallVector<Value *> path(component.idx_begin(), component.idx_end() - 1);
    if (!GetElementPtrInst::getIndexedType(component.getSourceElementType(), path)->isVectorTy())
        return;
    IRBuilder<> builder(&component);
    Value *offset = EmitGEPOffset(&builder, component.getModule()->getDataLayout(), &component, true);
    replace_by_sum(component, component.getPointerOperand(), offset);
}

// Mesa turns an access through a cast of a vector's address into a cast of the whole vector, and crashes if
// that has more than 16 components.
void hide_wide_vector(BitCastInst &cast)
{
    if (!cast.getSrcTy()->isPointerTy())
        return;
    Value *source = cast.getOperand(0);
    while (auto *earlier = dyn_cast<BitCastInst>(source))
        source = earlier->getOperand(0);
    const Type *vector = source->getType()->getNonOpaquePointerElementType();
    const unsigned part = cast.getDestTy()->getNonOpaquePointerElementType()->getScalarSizeInBits();
    if (!vector->isVectorTy() || part == 0 || vector->getPrimitiveSizeInBits() <= 16 * part)
        return;
    replace_by_sum(cast, source, ConstantInt::get(Type::getInt64Ty(cast.getContext()), 0));
}

} // namespace

void guard_struct_casts(Function &function)
{
    for (Instruction *instruction : find_all<Instruction>(function))
        unfold_constant_expressions(*instruction);
    for (GetElementPtrInst *component : find_all<GetElementPtrInst>(function))
        hide_vector_component(*component);
    for (CastInst *cast : find_all<CastInst>(function))
        cast_from_first_member(*cast);
    for (BitCastInst *cast : find_all<BitCastInst>(function))
        hide_wide_vector(*cast);
}

} // namespace gensw::clang_pass
