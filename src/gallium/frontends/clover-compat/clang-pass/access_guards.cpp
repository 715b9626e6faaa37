// The machine knows the bounds of buffers and of whole address spaces. Where one variable ends and what
// alignment an access claims is known only here, so those tests go into the program:
//
//     x = tile[i]   =>   if (4 * i > sizeof tile - 4) { mark(OutOfBounds); x = 0; } else x = tile[i]
#include "clang-pass/passes.hpp"
#include "clang-pass/source_marks.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Operator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace gensw::clang_pass {
namespace {

using namespace llvm;

// The type that an access moves; null for a built-in other than an atomic.
Type *accessed_type(Instruction &access)
{
    if (auto *call = dyn_cast<CallInst>(&access))
        return call->getCalledFunction()->getName().contains("atom") && !call->getType()->isVoidTy()
                   ? call->getType()
                   : nullptr;
    return getLoadStoreType(&access);
}

// Without a cast to a stricter type, a pointer is as aligned as its own type says.
bool is_evidently_aligned(const Value *pointer, Align alignment, const DataLayout &layout)
{
    while (!pointer->getType()->isOpaquePointerTy()) {
        if (const auto *argument = dyn_cast<Argument>(pointer))
            return is_kernel(*argument->getParent());
        if (!isa<GEPOperator, BitCastOperator>(pointer))
            return isa<AllocaInst, GlobalVariable>(pointer);
        const bool is_cast = isa<BitCastOperator>(pointer);
        pointer = cast<Operator>(pointer)->getOperand(0);
        Type *element = pointer->getType()->getNonOpaquePointerElementType();
        if (is_cast && (!element->isSized() || layout.getABITypeAlign(element) < alignment))
            return false;
    }
    return false;
}

class Guard {
public:
    Guard(Instruction &access, Type *type)
        : access_(access), builder_(&access), layout_(access.getModule()->getDataLayout()),
          pointer_(accessed_pointer(access)), object_(getUnderlyingObject(pointer_, 0)),
          bytes_(layout_.getTypeStoreSize(type))
    {
    }

    void test_bounds()
    {
        Value *size = object_size();
        APInt offset(64, 0);
        if (!size || (isa<ConstantInt>(size) &&
                      pointer_->stripAndAccumulateConstantOffsets(layout_, offset, true) == object_ &&
                      !offset.isNegative() &&
                      offset.getZExtValue() + bytes_ <= cast<ConstantInt>(size)->getZExtValue()))
            return;
        Value *at = builder_.CreateSub(address(pointer_), address(object_));
        Value *is_outside = builder_.CreateOr(
            builder_.CreateICmpUGT(at, size),
            builder_.CreateICmpUGT(builder_.CreateAdd(at, builder_.getInt64(bytes_)), size));
        skip_if(is_outside, sim::Mark::OutOfBounds, at, size);
    }

    void test_alignment(Align alignment)
    {
        if (alignment == 1 || is_evidently_aligned(pointer_, alignment, layout_))
            return;
        // Where a variable lies is not the program's choice, so it counts as aligned.
        Value *at = address(pointer_);
        if (isa<AllocaInst, GlobalVariable>(object_) ||
            (space() == local_space && isa<Argument>(object_) && is_kernel(*access_.getFunction())))
            at = builder_.CreateSub(at, address(object_));
        Value *excess = builder_.CreateAnd(at, alignment.value() - 1);
        skip_if(builder_.CreateIsNotNull(excess), sim::Mark::Misaligned, excess,
                builder_.getInt64(alignment.value()));
    }

private:
    unsigned space() const { return pointer_->getType()->getPointerAddressSpace(); }

    Value *address(Value *pointer)
    {
        return builder_.Insert(new PtrToIntInst(pointer, builder_.getInt64Ty()));
    }

    Value *object_size()
    {
        if (auto *slot = dyn_cast<AllocaInst>(object_))
            return builder_.getInt64(layout_.getTypeAllocSize(slot->getAllocatedType()));
        if (auto *variable = dyn_cast<GlobalVariable>(object_); variable && !variable->isDeclaration())
            return builder_.getInt64(layout_.getTypeAllocSize(variable->getValueType()));
        auto *argument = dyn_cast<Argument>(object_);
        if (!argument || space() != local_space || !is_kernel(*argument->getParent()))
            return nullptr;
        // Clover lays local arguments out in order, so each ends where the next begins.
        for (Argument &next : drop_begin(argument->getParent()->args(), argument->getArgNo() + 1))
            if (next.getType()->isPointerTy() && next.getType()->getPointerAddressSpace() == local_space)
                return builder_.CreateSub(address(&next), address(argument));
        return builder_.getInt64(sim::unknown_size);
    }

    void skip_if(Value *is_faulty, sim::Mark mark, Value *low, Value *high)
    {
        Instruction *on_fault = nullptr, *otherwise = nullptr;
        SplitBlockAndInsertIfThenElse(is_faulty, &access_, &on_fault, &otherwise);
        if (!access_.getType()->isVoidTy()) {
            PHINode *result = PHINode::Create(access_.getType(), 2, "", &access_);
            access_.replaceAllUsesWith(result);
            result->addIncoming(Constant::getNullValue(access_.getType()), on_fault->getParent());
            result->addIncoming(&access_, otherwise->getParent());
        }
        access_.moveBefore(otherwise);

        builder_.SetInsertPoint(on_fault);
        const eu::Space where = space() == private_space ? eu::Space::Private
                                : space() == local_space ? eu::Space::Local
                                                         : eu::Space::Global;
        store_mark(builder_, {mark, where, !isa<LoadInst>(access_), uint16_t(bytes_)},
                   builder_.CreateOr(builder_.CreateAnd(low, UINT32_MAX), builder_.CreateShl(high, 32)));
        builder_.SetInsertPoint(&access_);
    }

    Instruction &access_;
    IRBuilder<> builder_;
    const DataLayout &layout_;
    Value *pointer_, *object_;
    uint64_t bytes_;
};

// Mesa would drop a read whose result is not used, and with it the fault.
void keep_result(Instruction &read)
{
    Type *type = read.getType();
    if (!type->isIntOrIntVectorTy() && !type->isFPOrFPVectorTy())
        return;
    IRBuilder<> builder(read.getNextNode());
    store_mark(builder, {sim::Mark::Use}, &read);
}

} // namespace

void guard_access(Instruction &access)
{
    const bool is_shared = accessed_pointer(access)->getType()->getPointerAddressSpace() != private_space;
    if (is_shared && isa<LoadInst>(access))
        keep_result(access);
    Type *type = accessed_type(access);
    if (!type)
        return;
    Guard guard(access, type);
    guard.test_bounds();
    if (auto *load = dyn_cast<LoadInst>(&access)) {
        load->setVolatile(is_shared);
        guard.test_alignment(load->getAlign());
    } else if (auto *store = dyn_cast<StoreInst>(&access)) {
        store->setVolatile(is_shared);
        guard.test_alignment(store->getAlign());
    }
}

} // namespace gensw::clang_pass
