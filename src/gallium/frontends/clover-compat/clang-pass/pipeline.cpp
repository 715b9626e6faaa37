#include "clang-pass/passes.hpp"

#include "clang-pass/partial_vectors.hpp"
#include "clang-pass/source_marks.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Pass.h>
#include <llvm/Transforms/Scalar.h>
#include <llvm/Transforms/Utils.h>

namespace gensw::clang_pass {
namespace {

using namespace llvm;

constexpr uint64_t unrolling_budget = 200'000; // instructions that one function may add to one kernel

// Our options arrive as attributes of every function, through Clang's -default-function-attr.
bool has_option(const Module &module, StringRef name)
{
    return any_of(module, [&](const Function &function) { return function.hasFnAttribute(name); });
}

// Only passes that keep the source's nest of ifs and loops, and make no new kind of instruction. That rules
// out InstCombine and SimplifyCFG.
class Simplifier {
public:
    Simplifier(Module &module, bool optimize) : passes_(&module), optimize_(optimize)
    {
        if (optimize) {
            passes_.add(createSROAPass());
            passes_.add(createEarlyCSEPass());
            passes_.add(createDeadCodeEliminationPass());
        } else {
            passes_.add(createPromoteMemoryToRegisterPass()); // Mesa crashes on an image in a stack slot
        }
        passes_.doInitialization();
    }

    void operator()(Function &function)
    {
        expand_copies_of_partial_vectors(function);
        passes_.run(function);
        // An index that has just become a constant gives SROA a second chance.
        if (optimize_ && (fold_branches(function) || !find_all<AllocaInst>(function).empty()))
            passes_.run(function);
    }

private:
    legacy::FunctionPassManager passes_;
    bool optimize_;
};

// How many copies of each function a kernel may hold in the end.
Sizes count_copies(const std::vector<Function *> &functions)
{
    Sizes copies;
    for (const Function *function : reverse(functions)) {
        uint64_t count = 0;
        for (const User *user : function->users())
            if (const auto *call = dyn_cast<Instruction>(user))
                count += copies.lookup(call->getFunction());
        copies[function] = std::max<uint64_t>(count, 1);
    }
    return copies;
}

// Each step feeds the next: inlining makes trip counts constant, unrolling makes indices constant, and then
// SROA turns the arrays into registers.
void inline_and_unroll(const std::vector<Function *> &functions, Simplifier &simplify, bool optimize,
                       bool is_checked)
{
    const Sizes copies = count_copies(functions);
    Sizes sizes;
    for (Function *function : functions) {
        if (inline_calls(*function, optimize || is_checked)) // which shows an access its variable
            simplify(*function);
        uint64_t budget = unrolling_budget / copies.lookup(function);
        while (optimize && unroll_loops(*function, sizes, budget))
            simplify(*function);
        const uint64_t size = inlined_size(*function, sizes);
        sizes[function] = size;
    }
}

void combine_builtins(Module &module, Simplifier &simplify)
{
    for (Function &function : module) {
        multiply_by_inverse_roots(function);
        if (!calls_sine_and_cosine(function))
            continue;
        function.removeFnAttr(Attribute::OptimizeNone);
        simplify(function); // which gives equal angles one name
        pair_sines_with_cosines(function);
    }
}

void expand_copies(Function &function, Simplifier &simplify, bool optimize)
{
    if (optimize)
        read_constant_arrays_in_place(function);
    if (expand_memory_intrinsics(function))
        simplify(function);
}

void finish(Function &function)
{
    fuse_multiply_adds(function);
    split_printf_by_strings(function);
    widen_odd_integers(function);
    if (is_kernel(function))
        forbid_contraction(function);
    guard_struct_casts(function);
    put_types_in_parameter_names(function);
    put_in_spirv_form(function);
    drop_local_names(function);
    refuse_untranslatable(function);
}

} // namespace

void prepare_for_clover(Module &module)
{
    const bool optimize = !has_option(module, "gensw-unoptimized");
    if (has_option(module, "gensw-whole-program"))
        keep_only_kernels_visible(module);
    drop_unused_globals(module);
    refuse_huge_variables_and_nests(module);
    const bool is_checked = has_option(module, "gensw-check");
    const bool is_marked = is_checked || has_option(module, "gensw-profile");
    if (!is_marked)
        StripDebugInfo(module); // Mesa refuses the instruction set that it becomes

    take_addresses_out_of_tables(module);
    Simplifier simplify(module, optimize);
    if (optimize)
        combine_builtins(module, simplify);
    link_builtins(module);

    for (Function *function : callees_first(module)) {
        function->removeFnAttr(Attribute::OptimizeNone);
        if (is_checked)
            remember_variable_names(*function);
        drop_local_names(*function);
        lower_builtins(*function);
        simplify(*function);
    }
    drop_unused_globals(module);

    const std::vector<Function *> functions = callees_first(module);
    refuse_huge_kernels(functions);
    inline_and_unroll(functions, simplify, optimize, is_checked);
    drop_unused_globals(module);

    for (Function *function : callees_first(module))
        expand_copies(*function, simplify, optimize);
    if (is_marked) {
        mark_source(module, is_checked);
        StripDebugInfo(module);
    }
    align_variables(module);
    for (Function *function : callees_first(module))
        finish(*function);
    rename_internal_functions(module);
    drop_unused_globals(module);
    add_placeholder_if_empty(module);
}

} // namespace gensw::clang_pass
