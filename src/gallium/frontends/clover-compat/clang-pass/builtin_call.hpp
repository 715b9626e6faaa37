#pragma once

#include <llvm/IR/IRBuilder.h>

#include <optional>

namespace gensw::clang_pass {

// A call to an overloaded function that the program does not define.
struct BuiltinCall {
    llvm::CallInst &call;
    llvm::StringRef name;
    llvm::StringRef parameters; // mangled; they alone tell signed from unsigned

    static std::optional<BuiltinCall> of(llvm::CallInst &call);

    llvm::Value *argument(unsigned index) const { return call.getArgOperand(index); }
    bool first_is_signed() const;
    void replace_with(llvm::Value *result) const;
};

std::string mangle(llvm::StringRef name, llvm::StringRef parameters);

// Declares the function if need be.
llvm::CallInst *call_builtin(llvm::IRBuilder<> &builder, llvm::StringRef mangled_name, llvm::Type *result,
                             llvm::ArrayRef<llvm::Value *> arguments);

// Each returns what takes the call's place, or null for a call that is none of its business.
llvm::Value *lower_conversion(llvm::IRBuilder<> &builder, const BuiltinCall &builtin);
llvm::Value *lower_vector_access(llvm::IRBuilder<> &builder, const BuiltinCall &builtin);
llvm::Value *lower_work_item_function(llvm::IRBuilder<> &builder, const BuiltinCall &builtin);
llvm::Value *lower_atomic(llvm::IRBuilder<> &builder, const BuiltinCall &builtin);
llvm::Value *lower_async_copy(llvm::IRBuilder<> &builder, const BuiltinCall &builtin);
llvm::Value *lower_half_image_access(llvm::IRBuilder<> &builder, const BuiltinCall &builtin);

// To a floating-point type, in the rounding mode that a built-in's name ends with.
llvm::Value *convert_float(llvm::IRBuilder<> &builder, llvm::Value *value, llvm::Type *to,
                           llvm::StringRef name);

// Of the work-item in its group, and the size of that group.
std::pair<llvm::Value *, llvm::Value *> linear_local_id(llvm::IRBuilder<> &builder, llvm::Type *size_type);

} // namespace gensw::clang_pass
