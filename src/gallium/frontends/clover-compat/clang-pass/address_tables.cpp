// Mesa cannot put an address in constant memory. So a table holds zeros in place of its addresses, and a load
// of one picks it by where it would have been:
//
//     constant char *constant names[] = {"a", "b"};
//     names[i]     ->     &names[i] == &names[0] ? "a" : &names[i] == &names[1] ? "b" : 0
#include "clang-pass/passes.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

namespace gensw::clang_pass {
namespace {

using namespace llvm;

using Path = SmallVector<Value *>; // the indices of a getelementptr

bool holds_pointer(const Type *type)
{
    return type->isPointerTy() || any_of(type->subtypes(), holds_pointer);
}

unsigned member_count(const Type *aggregate)
{
    return aggregate->isArrayTy() ? aggregate->getArrayNumElements() : aggregate->getStructNumElements();
}

// Gives a constant with each pointer in it replaced by what `visit` returns.
Constant *map_pointers(Constant *value, Path &path, function_ref<Constant *(Constant *)> visit)
{
    Type *type = value->getType();
    if (type->isPointerTy() || !holds_pointer(type))
        return type->isPointerTy() ? visit(value) : value;
    SmallVector<Constant *> members;
    for (unsigned i = 0; i < member_count(type); ++i) {
        path.push_back(ConstantInt::get(Type::getInt32Ty(type->getContext()), i));
        members.push_back(map_pointers(value->getAggregateElement(i), path, visit));
        path.pop_back();
    }
    return type->isArrayTy() ? ConstantArray::get(cast<ArrayType>(type), members)
                             : ConstantStruct::get(cast<StructType>(type), members);
}

struct Entry {
    Constant *place, *address;
};

void take_entries(GlobalVariable &table, std::vector<Entry> &entries)
{
    Path path{ConstantInt::get(Type::getInt32Ty(table.getContext()), 0)};
    table.setInitializer(map_pointers(table.getInitializer(), path, [&](Constant *address) {
        if (!address->isNullValue())
            entries.push_back(
                {ConstantExpr::getInBoundsGetElementPtr(table.getValueType(), &table, path), address});
        return Constant::getNullValue(address->getType());
    }));
}

// Follows the copy with a load and a store for each pointer in it.
void copy_pointers_singly(MemCpyInst &copy)
{
    Value *source = copy.getRawSource();
    if (auto *typed = dyn_cast<BitCastOperator>(source))
        source = typed->getOperand(0);
    Type *type = source->getType()->getNonOpaquePointerElementType();
    IRBuilder<> builder(copy.getNextNode());
    Path path{builder.getInt32(0)};
    map_pointers(Constant::getNullValue(type), path, [&](Constant *null) {
        Value *target =
            builder.CreateBitCast(copy.getRawDest(), type->getPointerTo(copy.getDestAddressSpace()));
        Value *address = builder.CreateLoad(null->getType(), builder.CreateInBoundsGEP(type, source, path));
        builder.CreateStore(address, builder.CreateInBoundsGEP(type, target, path));
        return null;
    });
}

void look_up(LoadInst &load, const std::vector<Entry> &entries)
{
    IRBuilder<> builder(&load);
    Value *from = load.getPointerOperand();
    Value *result = Constant::getNullValue(load.getType());
    for (const auto &[place, address] : entries)
        if (address->getType() == load.getType())
            result = builder.CreateSelect(
                builder.CreateICmpEQ(from, builder.CreateBitCast(place, from->getType())), address, result);
    load.replaceAllUsesWith(result);
    load.eraseFromParent();
}

} // namespace

void take_addresses_out_of_tables(Module &module)
{
    std::vector<Entry> entries;
    for (GlobalVariable &table : module.globals())
        if (points_into(table, constant_space) && table.hasInitializer())
            take_entries(table, entries);
    if (entries.empty())
        return;

    for (Function &function : module) {
        for (MemCpyInst *copy : find_all<MemCpyInst>(function))
            if (copy->getSourceAddressSpace() == constant_space)
                copy_pointers_singly(*copy);
        for (LoadInst *load : find_all<LoadInst>(function))
            if (load->getPointerAddressSpace() == constant_space && points_into(*load, constant_space))
                look_up(*load, entries);
    }
}

} // namespace gensw::clang_pass
