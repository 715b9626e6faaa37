// Turns memset, memcpy and memmove into loads and stores. Clover crashes on a copy out of constant memory,
// which is what an initialiser such as `int a[4] = {1, 2, 3, 4}` becomes, and copies the rest byte by byte.
#include "clang-pass/loops.hpp"
#include "clang-pass/partial_vectors.hpp"
#include "clang-pass/passes.hpp"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

namespace gensw::clang_pass {
namespace {

using namespace llvm;

constexpr uint64_t widest_unit = 4; // in bytes: one lane of the back end's vectors
constexpr uint64_t most_units_without_loop = 16;

// What divides the length and both addresses. The inliner's copy of a struct argument states no alignment.
uint64_t granularity(const MemIntrinsic &call)
{
    const auto *length = dyn_cast<ConstantInt>(call.getLength());
    if (!length)
        return 1;
    const auto known = [&](Value *address, MaybeAlign stated) {
        return std::max(stated.valueOrOne(), getKnownAlignment(address, call.getModule()->getDataLayout()));
    };
    Align alignment = known(call.getRawDest(), call.getDestAlign());
    if (const auto *copy = dyn_cast<MemTransferInst>(&call))
        alignment = std::min(alignment, known(copy->getRawSource(), copy->getSourceAlign()));
    return commonAlignment(alignment, length->getZExtValue()).value();
}

// A move to a higher address in the same memory has to start at the end.
Value *runs_backwards(IRBuilder<> &builder, MemIntrinsic &call)
{
    auto *move = dyn_cast<MemMoveInst>(&call);
    if (!move || move->getDestAddressSpace() != move->getSourceAddressSpace())
        return nullptr;
    return builder.CreateICmpUGT(move->getRawDest(), move->getRawSource());
}

void expand(MemIntrinsic &call)
{
    IRBuilder<> builder(&call);
    const uint64_t bytes = std::min(granularity(call), widest_unit);
    IntegerType *unit = builder.getIntNTy(bytes * 8);
    const auto number = [&](uint64_t n) { return ConstantInt::get(call.getLength()->getType(), n); };
    Value *count = bytes == 1 ? call.getLength() : builder.CreateUDiv(call.getLength(), number(bytes));
    Value *backwards = runs_backwards(builder, call);

    const auto address = [&](Value *base, Value *index) {
        Type *pointer = unit->getPointerTo(base->getType()->getPointerAddressSpace());
        return builder.CreateInBoundsGEP(unit, builder.CreateBitCast(base, pointer), index);
    };
    const auto value_at = [&](Value *index) -> Value * {
        if (auto *copy = dyn_cast<MemTransferInst>(&call))
            return builder.CreateLoad(unit, address(copy->getRawSource(), index), call.isVolatile());
        return builder.CreateMul(builder.CreateZExt(cast<MemSetInst>(call).getValue(), unit),
                                 builder.getInt(APInt::getSplat(bytes * 8, APInt(8, 1))));
    };
    const auto write = [&](Value *index) {
        if (backwards)
            index =
                builder.CreateSelect(backwards, builder.CreateAdd(count, builder.CreateNot(index)), index);
        Value *value = value_at(index);
        builder.CreateStore(value, address(call.getRawDest(), index), call.isVolatile());
    };

    const auto *known = dyn_cast<ConstantInt>(count);
    if (known && known->getZExtValue() <= most_units_without_loop)
        for (uint64_t i = 0; i < known->getZExtValue(); ++i)
            write(number(i));
    else
        emit_loop(builder, number(0), count, number(1), write);
    call.eraseFromParent();
}

// Every part of a vector of four or fewer has a length that SPIR-V allows, so those do not count.
uint64_t largest_private_vector(Function &function)
{
    uint64_t bytes = 0;
    for (Instruction &instruction : instructions(function)) {
        const Value *address = getLoadStorePointerOperand(&instruction);
        if (!address || !points_into(*address, private_space))
            continue;
        const auto *vector = dyn_cast<FixedVectorType>(getLoadStoreType(&instruction));
        if (vector && vector->getNumElements() > 4)
            bytes = std::max(bytes, vector->getPrimitiveSizeInBits().getFixedSize() / 8);
    }
    return bytes;
}

} // namespace

void expand_copies_of_partial_vectors(Function &function)
{
    const std::vector<MemIntrinsic *> calls = find_all<MemIntrinsic>(function);
    const uint64_t vector_bytes = calls.empty() ? 0 : largest_private_vector(function);
    for (MemIntrinsic *call : reverse(calls))
        if (isa<ConstantInt>(call->getLength()) && granularity(*call) < vector_bytes)
            expand(*call);
}

bool expand_memory_intrinsics(Function &function)
{
    const std::vector<MemIntrinsic *> calls = find_all<MemIntrinsic>(function);
    // Last first, so that splitting a block never moves an instruction twice.
    for (MemIntrinsic *call : reverse(calls))
        expand(*call);
    return !calls.empty();
}

} // namespace gensw::clang_pass
