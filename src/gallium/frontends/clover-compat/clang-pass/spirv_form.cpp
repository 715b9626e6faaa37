// Rewrites valid LLVM IR that would become invalid SPIR-V 1.0, or that Mesa would structurise wrongly.
#include "clang-pass/passes.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Pass.h>
#include <llvm/Transforms/Utils.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace gensw::clang_pass {
namespace {

using namespace llvm;

// Mesa loses blocks of a loop that has several entries, as Duff's device has.
bool is_irreducible(Function &function)
{
    ReversePostOrderTraversal<Function *> order(&function);
    const LoopInfo loops{DominatorTree(function)};
    return containsIrreducibleCFG<const BasicBlock *>(order, loops);
}

// Mesa nests each case of a switch inside the test for the one before.
bool has_long_switch(Function &function)
{
    constexpr unsigned most_cases = 16;
    return any_of(find_all<SwitchInst>(function),
                  [](SwitchInst *choice) { return choice->getNumCases() > most_cases; });
}

// Switches become binary searches, and a loop gets one entry, which then branches by where it was entered
// from.
void restructure(Function &function)
{
    legacy::FunctionPassManager passes(function.getParent());
    passes.add(createLowerSwitchPass());
    passes.add(createFixIrreduciblePass());
    passes.doInitialization();
    passes.run(function);
}

// OpSelect wants one condition for each component.
void widen_condition(SelectInst &select)
{
    const auto *type = dyn_cast<FixedVectorType>(select.getType());
    if (type && !select.getCondition()->getType()->isVectorTy())
        select.setCondition(
            IRBuilder<>(&select).CreateVectorSplat(type->getNumElements(), select.getCondition()));
}

void drop_if_hint(IntrinsicInst &call)
{
    const bool passes_value_on = call.getIntrinsicID() == Intrinsic::expect;
    if (passes_value_on)
        call.replaceAllUsesWith(call.getArgOperand(0));
    if (passes_value_on || (call.isAssumeLikeIntrinsic() && call.use_empty()))
        call.eraseFromParent();
}

// OpPhi names each predecessor once, but LLVM's phi once for each case of a switch that leads to it.
void merge_parallel_edges(BasicBlock &block)
{
    SmallDenseMap<BasicBlock *, unsigned> edges;
    for (BasicBlock *successor : SmallVector<BasicBlock *>(successors(&block)))
        if (++edges[successor] == 2 && isa<PHINode>(successor->front()))
            SplitKnownCriticalEdge(
                block.getTerminator(), GetSuccessorNumber(&block, successor),
                CriticalEdgeSplittingOptions().setMergeIdenticalEdges().setKeepOneInputPHIs());
}

// A block must come after those that dominate it.
void sort_blocks(Function &function)
{
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function))
        if (block != &function.back())
            block->moveAfter(&function.back());
}

} // namespace

void put_in_spirv_form(Function &function)
{
    EliminateUnreachableBlocks(function);
    if (is_irreducible(function) || has_long_switch(function))
        restructure(function);
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
        // The translator puts the OpLoopMerge for a loop hint in the wrong place.
        instruction.dropUnknownNonDebugMetadata();
        if (auto *select = dyn_cast<SelectInst>(&instruction))
            widen_condition(*select);
        else if (auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction))
            drop_if_hint(*intrinsic);
    }
    for (BasicBlock &block : function)
        merge_parallel_edges(block);
    sort_blocks(function);
}

} // namespace gensw::clang_pass
