// The atomic functions that do not get through SPIR-V as they are.
#include "clang-pass/builtin_call.hpp"

#include "nir/wide_atomics.hpp"

#include <llvm/ADT/StringSwitch.h>

namespace gensw::clang_pass {
namespace {

using namespace llvm;
using nir::WideAtomic;

// atom_add and atomic_fetch_add_explicit both give "add". Empty for any other kind of function.
StringRef operation_of(StringRef name)
{
    if (!name.consume_front("atom_") && !name.consume_front("atomic_"))
        return {};
    name.consume_front("fetch_");
    name.consume_back("_explicit");
    return name;
}

Value *with_element(IRBuilder<> &builder, Value *pointer, Type *element)
{
    return builder.CreateBitCast(pointer,
                                 element->getPointerTo(pointer->getType()->getPointerAddressSpace()));
}

// The translator aborts on this. It compares bits, so the function for int does the same.
Value *compare_exchange_float(IRBuilder<> &builder, const BuiltinCall &builtin)
{
    SmallVector<Value *> arguments(builtin.call.args());
    arguments[0] = with_element(builder, arguments[0], builder.getInt32Ty());
    arguments[1] = with_element(builder, arguments[1], builder.getInt32Ty());
    arguments[2] = builder.CreateBitCast(arguments[2], builder.getInt32Ty());
    std::string parameters = builtin.parameters.str();
    std::replace(parameters.begin(), parameters.end(), 'f', 'i');
    return call_builtin(builder, mangle(builtin.name, parameters), builtin.call.getType(), arguments);
}

// Writes a 64-bit atomic function in the disguise of wide_atomics.hpp.
class WideAtomicCall {
public:
    WideAtomicCall(IRBuilder<> &builder, const BuiltinCall &builtin) : builder_(builder), builtin_(builtin) {}

    Value *lower(StringRef operation)
    {
        if (operation.startswith("compare_exchange"))
            return compare_and_update_expected();
        if (operation == "cmpxchg")
            return emit(WideAtomic::CompareExchange, builtin_.argument(2), builtin_.argument(1));
        if (operation == "load")
            return emit(WideAtomic::Or, builder_.getInt64(0));
        if (operation == "inc" || operation == "dec")
            return emit(WideAtomic::Add, builder_.getInt64(operation == "inc" ? 1 : -1));
        if (operation == "sub")
            return emit(WideAtomic::Add, builder_.CreateNeg(builtin_.argument(1)));

        const bool is_signed = builtin_.parameters.contains('l');
        const auto kind = StringSwitch<std::optional<WideAtomic>>(operation)
                              .Case("add", WideAtomic::Add)
                              .Case("and", WideAtomic::And)
                              .Case("or", WideAtomic::Or)
                              .Case("xor", WideAtomic::Xor)
                              .Case("min", is_signed ? WideAtomic::SignedMin : WideAtomic::UnsignedMin)
                              .Case("max", is_signed ? WideAtomic::SignedMax : WideAtomic::UnsignedMax)
                              .Cases("xchg", "exchange", "store", WideAtomic::Exchange)
                              .Default(std::nullopt);
        return kind ? emit(*kind, builtin_.argument(1)) : nullptr;
    }

private:
    Value *exchange(Value *data)
    {
        constexpr unsigned device_scope = 1, relaxed = 0;
        Value *address = with_element(builder_, builtin_.argument(0), builder_.getDoubleTy());
        const std::string parameters =
            "PU3AS" + std::to_string(address->getType()->getPointerAddressSpace()) + "diid";
        return call_builtin(builder_, mangle("__spirv_AtomicExchange", parameters), builder_.getDoubleTy(),
                            {address, builder_.getInt32(device_scope), builder_.getInt32(relaxed),
                             builder_.CreateBitCast(data, builder_.getDoubleTy())});
    }

    // The result has the type of the memory.
    Value *emit(WideAtomic operation, Value *operand, Value *compared = nullptr)
    {
        exchange(builder_.getInt64(uint64_t(operation)));
        exchange(compared ? compared : operand);
        return builder_.CreateBitCast(exchange(operand),
                                      builtin_.argument(0)->getType()->getNonOpaquePointerElementType());
    }

    Value *compare_and_update_expected()
    {
        Value *place = with_element(builder_, builtin_.argument(1), builder_.getInt64Ty());
        Value *expected = builder_.CreateLoad(builder_.getInt64Ty(), place);
        Value *found = builder_.CreateBitCast(
            emit(WideAtomic::CompareExchange, builtin_.argument(2), expected), builder_.getInt64Ty());
        builder_.CreateStore(found, place);
        return builder_.CreateICmpEQ(found, expected);
    }

    IRBuilder<> &builder_;
    const BuiltinCall &builtin_;
};

} // namespace

Value *lower_atomic(IRBuilder<> &builder, const BuiltinCall &builtin)
{
    const StringRef operation = operation_of(builtin.name);
    if (operation.empty() || builtin.call.arg_empty() || !builtin.argument(0)->getType()->isPointerTy())
        return nullptr;
    const Type *type = builtin.argument(0)->getType()->getNonOpaquePointerElementType();
    if (type->getScalarSizeInBits() == 64)
        return WideAtomicCall(builder, builtin).lower(operation);
    return type->isFloatTy() && operation.startswith("compare_exchange")
               ? compare_exchange_float(builder, builtin)
               : nullptr;
}

} // namespace gensw::clang_pass
