// Refuses a program that would cost Mesa minutes or gigabytes before the driver could refuse it.
#include "clang-pass/passes.hpp"

#include "eu/limits.hpp"
#include "util/error.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Instructions.h>

namespace gensw::clang_pass {
namespace {

using namespace llvm;

constexpr uint64_t most_instructions = 2'000'000, largest_shared_variable = 64 << 20;

void check_size(const Module &module, Type *variable, uint64_t limit)
{
    if (const uint64_t bytes = module.getDataLayout().getTypeAllocSize(variable); bytes > limit)
        throw Error("a variable has {} bytes; the limit is {}", bytes, limit);
}

// A block lies one level inside its dominator, unless every way on from there leads through it.
void check_nesting(Function &function)
{
    if (function.size() <= eu::max_nesting_with_exits)
        return;
    const DominatorTree dominators(function);
    const PostDominatorTree successors(function);
    DenseMap<const DomTreeNode *, unsigned> depths;
    for (const DomTreeNode *node : depth_first(dominators.getRootNode())) {
        const DomTreeNode *parent = node->getIDom();
        const unsigned depth =
            depths.lookup(parent) + (parent && !successors.dominates(node->getBlock(), parent->getBlock()));
        if (depth > eu::max_nesting_with_exits)
            throw Error("the flow of function '{}' is nested past the limit of {}", function.getName().str(),
                        eu::max_nesting_with_exits);
        depths[node] = depth;
    }
}

} // namespace

void refuse_huge_variables_and_nests(Module &module)
{
    for (const GlobalVariable &variable : module.globals())
        check_size(module, variable.getValueType(), largest_shared_variable);
    for (Function &function : module) {
        for (const AllocaInst *variable : find_all<AllocaInst>(function))
            check_size(module, variable->getAllocatedType(), eu::max_private_bytes);
        check_nesting(function);
    }
}

void refuse_huge_kernels(const std::vector<Function *> &functions)
{
    Sizes sizes;
    for (const Function *function : functions) {
        const uint64_t size = inlined_size(*function, sizes);
        if (size > most_instructions)
            throw Error("function '{}' has {} instructions once its calls are inlined; the limit is {}",
                        function->getName().str(), size, most_instructions);
        sizes[function] = size;
    }
}

} // namespace gensw::clang_pass
