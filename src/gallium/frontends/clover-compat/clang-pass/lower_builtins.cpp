// Built-in functions that are better written as IR than in OpenCL C, because their overloads are so many.
#include "clang-pass/builtin_call.hpp"
#include "clang-pass/passes.hpp"

namespace gensw::clang_pass {
namespace {

using namespace llvm;

// fuse_multiply_adds() decides what becomes of it.
Value *lower_mad(IRBuilder<> &builder, const BuiltinCall &builtin)
{
    if (builtin.name != "mad" || builtin.call.arg_size() != 3 || !builtin.call.getType()->isFPOrFPVectorTy())
        return nullptr;
    return builder.CreateIntrinsic(Intrinsic::fmuladd, builtin.call.getType(),
                                   SmallVector<Value *>(builtin.call.args()));
}

void lower(const BuiltinCall &builtin)
{
    IRBuilder<> builder(&builtin.call);
    for (const auto lowering : {lower_mad, lower_conversion, lower_vector_access, lower_work_item_function,
                                lower_async_copy, lower_atomic, lower_half_image_access})
        if (Value *result = lowering(builder, builtin))
            return builtin.replace_with(result);
}

} // namespace

void lower_builtins(Function &function)
{
    for (FPTruncInst *cast : find_all<FPTruncInst>(function)) {
        IRBuilder<> builder(cast);
        cast->replaceAllUsesWith(convert_float(builder, cast->getOperand(0), cast->getType(), ""));
        cast->eraseFromParent();
    }
    for (CallInst *call : find_all<CallInst>(function))
        if (const std::optional<BuiltinCall> builtin = BuiltinCall::of(*call))
            lower(*builtin);
}

} // namespace gensw::clang_pass
