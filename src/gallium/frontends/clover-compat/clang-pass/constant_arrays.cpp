// A private array that is only initialised and then read need not be copied by every work-item:
//
//     const int weights[] = {1, 4, 6, 4, 1};     ->     constant int weights[] = {1, 4, 6, 4, 1};
#include "clang-pass/passes.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

namespace gensw::clang_pass {
namespace {

using namespace llvm;

// Lists the addresses derived from `address` and the loads through them, each after its operand. Fails if
// anything but `initialiser` uses one in another way.
bool collect_readers(Value &address, const MemCpyInst &initialiser, std::vector<Instruction *> &readers)
{
    return all_of(address.users(), [&](User *user) {
        if (user == &initialiser)
            return true;
        readers.push_back(cast<Instruction>(user));
        return isa<LoadInst>(user) ||
               (isa<GetElementPtrInst, BitCastInst>(user) && collect_readers(*user, initialiser, readers));
    });
}

Type *in_constant_space(Type *pointer)
{
    return PointerType::getWithSamePointeeType(cast<PointerType>(pointer), constant_space);
}

void read_in_place(MemCpyInst &copy)
{
    auto *array = dyn_cast<AllocaInst>(copy.getDest());
    auto *source = dyn_cast<Constant>(copy.getRawSource());
    const auto *length = dyn_cast<ConstantInt>(copy.getLength());
    if (!array || !source || !length || copy.getSourceAddressSpace() != constant_space || copy.isVolatile())
        return;
    std::vector<Instruction *> readers;
    if (length->getZExtValue() !=
            copy.getModule()->getDataLayout().getTypeAllocSize(array->getAllocatedType()) ||
        !collect_readers(*array, copy, readers))
        return;

    copy.eraseFromParent();
    for (Instruction *reader : readers) {
        reader->replaceUsesOfWith(array,
                                  ConstantExpr::getBitCast(source, in_constant_space(array->getType())));
        if (!isa<LoadInst>(reader))
            reader->mutateType(in_constant_space(reader->getType()));
    }
    array->eraseFromParent();
}

} // namespace

void read_constant_arrays_in_place(Function &function)
{
    for (MemCpyInst *copy : find_all<MemCpyInst>(function))
        read_in_place(*copy);
}

} // namespace gensw::clang_pass
