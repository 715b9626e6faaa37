// The steps between Clang's -O0 code and Clover's SPIR-V translator. pipeline.cpp runs them in order.
#pragma once

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <vector>

namespace gensw::clang_pass {

// Throws an Error for a program that Clover must not see.
void prepare_for_clover(llvm::Module &module);

// symbols.cpp
void keep_only_kernels_visible(llvm::Module &module);
void drop_unused_globals(llvm::Module &module);
void drop_local_names(llvm::Function &function);
void rename_internal_functions(llvm::Module &module);
void add_placeholder_if_empty(llvm::Module &module);

// limits.cpp
void refuse_huge_variables_and_nests(llvm::Module &module);
void refuse_huge_kernels(const std::vector<llvm::Function *> &functions);

// calls.cpp
using Sizes = llvm::DenseMap<const llvm::Function *, uint64_t>; // instructions, with every call inlined
std::vector<llvm::Function *> callees_first(llvm::Module &module);
bool has_loop(const llvm::Function &function);
uint64_t inlined_size(const llvm::BasicBlock &block, const Sizes &callees);
uint64_t inlined_size(const llvm::Function &function, const Sizes &callees);
bool inline_calls(llvm::Function &caller, bool optimize);

// The built-in functions, a file each.
void link_builtins(llvm::Module &module);
void lower_builtins(llvm::Function &function);

// multiply_add.cpp
void fuse_multiply_adds(llvm::Function &function);
void forbid_contraction(llvm::Function &kernel);

// sine_pairs.cpp
bool calls_sine_and_cosine(llvm::Function &function);
void pair_sines_with_cosines(llvm::Function &function);

// The optimisations, a file each.
void multiply_by_inverse_roots(llvm::Function &function);
bool fold_branches(llvm::Function &function);
bool unroll_loops(llvm::Function &function, const Sizes &callees, uint64_t &budget);
void read_constant_arrays_in_place(llvm::Function &function);

// The mends, a file each.
void take_addresses_out_of_tables(llvm::Module &module);
void align_variables(llvm::Module &module);
bool expand_memory_intrinsics(llvm::Function &function);
void widen_odd_integers(llvm::Function &function);
void split_printf_by_strings(llvm::Function &function);
void guard_struct_casts(llvm::Function &function);
void put_types_in_parameter_names(llvm::Function &function);
void put_in_spirv_form(llvm::Function &function);
void refuse_untranslatable(const llvm::Function &function);

// SPIR's numbers for OpenCL's address spaces.
enum Space : unsigned { private_space, global_space, constant_space, local_space };

inline bool points_into(const llvm::Value &value, Space space)
{
    return value.getType()->isPointerTy() && value.getType()->getPointerAddressSpace() == space;
}

inline bool is_string(const llvm::Value &value)
{
    return value.getType() == llvm::Type::getInt8PtrTy(value.getContext(), constant_space);
}

inline bool allows_unsafe_math(const llvm::Function &function)
{
    return function.getFnAttribute("unsafe-fp-math").getValueAsBool();
}

inline bool is_kernel(const llvm::Function &function)
{
    return function.getCallingConv() == llvm::CallingConv::SPIR_KERNEL;
}

// A list that stays valid while the function is rewritten.
template <class Kind>
std::vector<Kind *> find_all(llvm::Function &function)
{
    std::vector<Kind *> found;
    for (llvm::Instruction &instruction : instructions(function))
        if (auto *match = llvm::dyn_cast<Kind>(&instruction))
            found.push_back(match);
    return found;
}

} // namespace gensw::clang_pass
