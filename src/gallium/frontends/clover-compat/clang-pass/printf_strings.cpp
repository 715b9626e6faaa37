// Mesa wants to see at build time which literal each string argument of printf is.
//
//     printf("%s", ok ? "yes" : "no");     ->     if (ok) printf("%s", "yes"); else printf("%s", "no");
#include "clang-pass/passes.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace gensw::clang_pass {
namespace {

using namespace llvm;

// Empty unless it is always one of some constants.
SmallVector<Value *> choices_of(Value *string)
{
    SmallSetVector<Value *, 8> seen;
    seen.insert(string);
    SmallVector<Value *> choices;
    for (size_t i = 0; i < seen.size(); ++i) {
        if (isa<Constant>(seen[i]))
            choices.push_back(seen[i]);
        else if (auto *phi = dyn_cast<PHINode>(seen[i]))
            seen.insert(phi->value_op_begin(), phi->value_op_end());
        else if (auto *select = dyn_cast<SelectInst>(seen[i]))
            seen.insert(select->value_op_begin() + 1, select->value_op_end());
        else
            return {};
    }
    return choices;
}

// Moves `call` into the else branch of a new if, and returns its copy in the other.
CallInst &duplicate_under(Value *condition, CallInst &call)
{
    Instruction *if_true = nullptr, *if_false = nullptr;
    SplitBlockAndInsertIfThenElse(condition, &call, &if_true, &if_false);
    PHINode *result = PHINode::Create(call.getType(), 2, "", &call);
    call.replaceAllUsesWith(result);
    auto *copy = cast<CallInst>(call.clone());
    copy->insertBefore(if_true);
    call.moveBefore(if_false);
    result->addIncoming(copy, copy->getParent());
    result->addIncoming(&call, call.getParent());
    return *copy;
}

void split(CallInst &call, unsigned first_argument)
{
    for (unsigned i = first_argument; i < call.arg_size(); ++i) {
        Value *string = call.getArgOperand(i);
        const SmallVector<Value *> choices = is_string(*string) ? choices_of(string) : SmallVector<Value *>();
        if (choices.empty())
            continue;
        for (Value *choice : drop_begin(choices)) {
            CallInst &copy = duplicate_under(IRBuilder<>(&call).CreateICmpEQ(string, choice), call);
            copy.setArgOperand(i, choice);
            split(copy, i + 1);
        }
        call.setArgOperand(i, choices.front());
    }
}

} // namespace

void split_printf_by_strings(Function &function)
{
    for (CallInst *call : find_all<CallInst>(function))
        if (call->getCalledOperand()->getName() == "printf")
            split(*call, 0);
}

} // namespace gensw::clang_pass
