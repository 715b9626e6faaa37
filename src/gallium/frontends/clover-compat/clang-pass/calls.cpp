// The call graph, and which calls to inline. Mesa inlines the rest, at a fraction of what an instruction
// costs on its way through SPIR-V, so a call is inlined here only if LLVM can gain by it.
#include "clang-pass/passes.hpp"

#include "util/error.hpp"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace gensw::clang_pass {
namespace {

using namespace llvm;

constexpr unsigned small_function = 24; // instructions

// An image, a sampler or an event.
bool is_handle(const Argument &parameter)
{
    const Type *type = parameter.getType();
    const auto *pointee =
        type->isPointerTy() ? dyn_cast<StructType>(type->getNonOpaquePointerElementType()) : nullptr;
    return pointee && pointee->isOpaque();
}

bool is_private_pointer(const Argument &parameter)
{
    return points_into(parameter, private_space);
}

bool gains_by_inlining(const CallInst &call, const Function &callee)
{
    const auto is_constant = [](const Value *argument) { return isa<Constant>(argument); };
    return callee.getInstructionCount() <= small_function || any_of(callee.args(), is_private_pointer) ||
           (any_of(call.args(), is_constant) && has_loop(callee));
}

// SPIR-V cannot call an entry point, and Mesa must see which argument an image is, and which literal a string
// of printf.
bool must_inline(const Function &callee)
{
    return is_kernel(callee) || any_of(callee.args(), is_handle) ||
           (callee.getParent()->getFunction("printf") && any_of(callee.args(), is_string));
}

} // namespace

std::vector<Function *> callees_first(Module &module)
{
    std::vector<Function *> order;
    CallGraph graph(module);
    for (auto component = scc_begin(&graph); !component.isAtEnd(); ++component) {
        Function *function = component->front()->getFunction();
        if (!function || function->isDeclaration())
            continue;
        if (component.hasCycle())
            throw Error("function '{}' is recursive, which OpenCL C does not allow",
                        function->getName().str());
        order.push_back(function);
    }
    return order;
}

bool has_loop(const Function &function)
{
    SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> back_edges;
    FindFunctionBackedges(function, back_edges);
    return !back_edges.empty();
}

uint64_t inlined_size(const BasicBlock &block, const Sizes &callees)
{
    uint64_t size = 0;
    for (const Instruction &instruction : block) {
        const auto *call = dyn_cast<CallInst>(&instruction);
        size += 1 + (call ? callees.lookup(call->getCalledFunction()) : 0);
    }
    return size;
}

uint64_t inlined_size(const Function &function, const Sizes &callees)
{
    uint64_t size = 0;
    for (const BasicBlock &block : function)
        size += inlined_size(block, callees);
    return size;
}

bool inline_calls(Function &caller, bool optimize)
{
    bool changed = false;
    const std::vector<CallInst *> calls = find_all<CallInst>(caller);
    // Last first, so that splitting a block never moves an instruction twice.
    for (CallInst *call : reverse(calls)) {
        const Function *callee = call->getCalledFunction();
        if (!callee || callee->isDeclaration())
            continue;
        if (must_inline(*callee) || (optimize && gains_by_inlining(*call, *callee))) {
            InlineFunctionInfo info;
            changed |= InlineFunction(*call, info, nullptr, /*InsertLifetime=*/false).isSuccess();
        }
    }
    return changed;
}

} // namespace gensw::clang_pass
