// What `gensw profile` and `gensw check` add to a program: source lines, and tests that need the source's
// types.
#pragma once

#include "sim/report/source_marks.hpp"

#include <llvm/IR/IRBuilder.h>

namespace gensw::clang_pass {

// source_marks.cpp
void remember_variable_names(llvm::Function &function);
// Takes the lines from the debug information, and tells the `gensw` command of the program's text.
void mark_source(llvm::Module &module, bool for_checking);
void store_mark(llvm::IRBuilder<> &builder, gensw::sim::MarkAddress address, llvm::Value *value);

// The pointer of a load, a store or a built-in that takes one; or null.
llvm::Value *accessed_pointer(llvm::Instruction &instruction);

// access_guards.cpp
void guard_access(llvm::Instruction &access);

} // namespace gensw::clang_pass
