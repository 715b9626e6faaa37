// The translator ends the process when it meets what SPIR-V cannot say. Clang's extensions can write such
// things, so they are turned into build errors first.
#include "clang-pass/passes.hpp"

#include "util/error.hpp"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/raw_ostream.h>

namespace gensw::clang_pass {
namespace {

using namespace llvm;

bool is_translatable(const Type *type)
{
    if (type->isIntegerTy())
        return is_contained({1u, 8u, 16u, 32u, 64u}, type->getIntegerBitWidth());
    if (type->isFloatingPointTy())
        return type->isHalfTy() || type->isFloatTy() || type->isDoubleTy();
    if (const auto *vector = dyn_cast<FixedVectorType>(type))
        return is_contained({2u, 3u, 4u, 8u, 16u}, vector->getNumElements()) &&
               is_translatable(vector->getElementType());
    if (type->isArrayTy())
        return type->getArrayNumElements() > 0 && is_translatable(type->getArrayElementType());
    if (type->isPointerTy()) {
        // A struct may point to itself.
        const Type *pointee = type->getNonOpaquePointerElementType();
        return pointee->isStructTy() || is_translatable(pointee);
    }
    return !type->isFunctionTy() && all_of(type->subtypes(), is_translatable);
}

bool is_translatable(Intrinsic::ID intrinsic)
{
    return is_contained({Intrinsic::abs,   Intrinsic::bswap,  Intrinsic::ceil,    Intrinsic::copysign,
                         Intrinsic::ctlz,  Intrinsic::ctpop,  Intrinsic::cttz,    Intrinsic::fabs,
                         Intrinsic::floor, Intrinsic::fma,    Intrinsic::fmuladd, Intrinsic::fshl,
                         Intrinsic::fshr,  Intrinsic::maxnum, Intrinsic::minnum,  Intrinsic::rint,
                         Intrinsic::round, Intrinsic::smax,   Intrinsic::smin,    Intrinsic::sqrt,
                         Intrinsic::trunc, Intrinsic::umax,   Intrinsic::umin},
                        Intrinsic::IndependentIntrinsics(intrinsic));
}

// Empty if there is none.
std::string obstacle(const Instruction &instruction)
{
    if (isa<IndirectBrInst, CallBrInst>(instruction))
        return "a computed goto";
    if (isa<VAArgInst>(instruction))
        return "a variable argument list";
    if (const auto *array = dyn_cast<AllocaInst>(&instruction); array && !array->isStaticAlloca())
        return "an array of variable size";

    const auto *call = dyn_cast<CallInst>(&instruction);
    if (call && !call->getCalledFunction())
        return call->isInlineAsm() ? "inline assembly" : "a function pointer";
    if (isa<IntrinsicInst>(instruction) && !is_translatable(call->getIntrinsicID()))
        return "the intrinsic " + call->getCalledFunction()->getName().str();

    SmallVector<const Type *> types{instruction.getType()};
    for (const Value *operand : call ? call->args() : instruction.operands())
        types.push_back(operand->getType());
    std::string text;
    if (const auto type = find_if(types, [](const Type *t) { return !is_translatable(t); });
        type != types.end())
        raw_string_ostream(text) << "the type " << **type;
    return text;
}

} // namespace

void refuse_untranslatable(const Function &function)
{
    for (const Instruction &instruction : instructions(function))
        if (const std::string what = obstacle(instruction); !what.empty())
            throw Error("function '{}' uses {}, which this device does not support", function.getName().str(),
                        what);
}

} // namespace gensw::clang_pass
