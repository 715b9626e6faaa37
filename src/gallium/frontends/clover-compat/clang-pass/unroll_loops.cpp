// Unrolls loops whose trip count is known, as they stand: none is rotated, peeled or given a remainder, so a
// barrier is only ever repeated in sequence.
//
//     float sum[2];                              float sum0, sum1;
//     for (int i = 0; i < 2; i++)        ->      sum0 += in[0];
//         sum[i] += in[i];                       sum1 += in[1];
#include "clang-pass/passes.hpp"

#include <llvm/ADT/Triple.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

namespace gensw::clang_pass {
namespace {

using namespace llvm;

// Trips count the runs of the loop's test, one more than those of its body.
struct Limit {
    unsigned trips;
    uint64_t instructions;
};
constexpr Limit when_asked{1025, 32'000};
constexpr Limit for_private_arrays{129, 16'000};
constexpr Limit with_unknown_exit{17, 4'000}; // each copy nests inside the one before
constexpr Limit otherwise{33, 800};

// Tells whether an address becomes a fixed place in a private array once the loops round it are unrolled.
class AddressWalk {
public:
    AddressWalk(const Loop &loop, const LoopInfo &loops) : loop_(loop), loops_(loops) {}

    bool is_fixed_by_unrolling(const Value *address) { return becomes_known(address) && uses_counter_; }

private:
    bool becomes_known(const Value *value)
    {
        if (isa<Constant, AllocaInst>(value) || !seen_.insert(value).second)
            return true;
        if (isa<Argument>(value))
            return points_into(*value, private_space);
        const auto *instruction = cast<Instruction>(value);
        if (seen_.size() > longest_walk || isa<CallInst>(instruction))
            return false;
        if (const auto *load = dyn_cast<LoadInst>(instruction);
            load && load->getPointerAddressSpace() != constant_space)
            return false;
        if (isa<PHINode>(instruction)) {
            if (!loops_.isLoopHeader(instruction->getParent()))
                return false;
            uses_counter_ |= instruction->getParent() == loop_.getHeader();
        }
        return all_of(instruction->operands(), [&](const Value *operand) { return becomes_known(operand); });
    }

    static constexpr unsigned longest_walk = 48;
    const Loop &loop_;
    const LoopInfo &loops_;
    SmallPtrSet<const Value *, 16> seen_;
    bool uses_counter_ = false;
};

bool any_instruction(const Loop &loop, function_ref<bool(const Instruction &)> test)
{
    return any_of(loop.blocks(), [&](const BasicBlock *block) { return any_of(*block, test); });
}

bool is_barrier(const Instruction &instruction)
{
    const auto *call = dyn_cast<CallInst>(&instruction);
    return call && call->getCalledOperand()->getName().contains("barrier");
}

class Unroller {
public:
    Unroller(Function &function, const Sizes &callees, uint64_t &budget)
        : callees_(callees), budget_(budget), dominators_(function), loops_(dominators_),
          assumptions_(function), library_facts_(Triple(function.getParent()->getTargetTriple())),
          library_(library_facts_), target_(function.getParent()->getDataLayout()),
          evolution_(function, library_, assumptions_, dominators_, loops_)
    {
    }

    // Inner loops first. A loop round one that was unrolled waits until that has been simplified.
    bool visit(const std::vector<Loop *> &siblings)
    {
        bool changed = false;
        for (Loop *loop : std::vector(siblings))
            changed |= visit(loop->getSubLoops()) || unroll(*loop);
        return changed;
    }

    bool run()
    {
        for (Loop *loop : std::vector(loops_.getTopLevelLoops()))
            simplifyLoop(loop, &dominators_, &loops_, &evolution_, &assumptions_, nullptr, false);
        for (Loop *loop : loops_)
            formLCSSARecursively(*loop, dominators_, &loops_, &evolution_);
        return visit(loops_.getTopLevelLoops());
    }

private:
    bool indexes_private_array(const Loop &loop) const
    {
        return any_instruction(loop, [&](const Instruction &instruction) {
            const auto *address = dyn_cast<GetElementPtrInst>(&instruction);
            return address && address->getAddressSpace() == private_space &&
                   AddressWalk(loop, loops_).is_fixed_by_unrolling(address);
        });
    }

    Limit limit_for(const Loop &loop, bool runs_to_end) const
    {
        const bool asked = hasUnrollTransformation(&loop) == TM_ForcedByUser;
        if (!runs_to_end)
            return asked || indexes_private_array(loop) ? with_unknown_exit : Limit{};
        if (asked)
            return when_asked;
        if (indexes_private_array(loop))
            return for_private_arrays;
        return loop.isInnermost() && !any_instruction(loop, is_barrier) ? otherwise : Limit{};
    }

    bool unroll(Loop &loop)
    {
        const unsigned trips = evolution_.getSmallConstantMaxTripCount(&loop);
        if (trips == 0 || hasUnrollTransformation(&loop) & TM_Disable)
            return false;
        const bool runs_to_end = evolution_.getSmallConstantTripCount(&loop) == trips;

        // `#pragma unroll N` with fewer copies than the loop has iterations leaves a loop.
        const unsigned wish = getOptionalIntLoopAttribute(&loop, "llvm.loop.unroll.count").value_or(trips);
        const unsigned copies = runs_to_end && wish + 1 < trips ? wish : trips;

        uint64_t size = 0;
        for (const BasicBlock *block : loop.blocks())
            size += inlined_size(*block, callees_) * copies;
        const Limit limit = limit_for(loop, runs_to_end);
        if (copies > limit.trips || size > std::min(limit.instructions, budget_))
            return false;
        budget_ -= size;

        const LoopUnrollResult result =
            UnrollLoop(&loop, {.Count = copies}, &loops_, &evolution_, &dominators_, &assumptions_, &target_,
                       nullptr, /*PreserveLCSSA=*/true);
        if (result == LoopUnrollResult::PartiallyUnrolled)
            loop.setLoopAlreadyUnrolled();
        return result != LoopUnrollResult::Unmodified;
    }

    const Sizes &callees_;
    uint64_t &budget_;
    DominatorTree dominators_;
    LoopInfo loops_;
    AssumptionCache assumptions_;
    TargetLibraryInfoImpl library_facts_;
    TargetLibraryInfo library_;
    TargetTransformInfo target_;
    ScalarEvolution evolution_;
};

} // namespace

bool unroll_loops(Function &function, const Sizes &callees, uint64_t &budget)
{
    return has_loop(function) && Unroller(function, callees, budget).run();
}

} // namespace gensw::clang_pass
