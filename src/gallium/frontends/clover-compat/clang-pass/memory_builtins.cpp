// vload, vstore and the asynchronous copies, as plain loads and stores.
#include "clang-pass/builtin_call.hpp"
#include "clang-pass/loops.hpp"
#include "clang-pass/passes.hpp"

namespace gensw::clang_pass {
namespace {

using namespace llvm;

unsigned component_count(const Type *type)
{
    return type->isVectorTy() ? cast<FixedVectorType>(type)->getNumElements() : 1;
}

} // namespace

// Mesa would split a vload into its components, and the call would keep a private array out of registers.
Value *lower_vector_access(IRBuilder<> &builder, const BuiltinCall &builtin)
{
    const StringRef name = builtin.name;
    const bool loads = name.startswith("vload");
    const unsigned count = builtin.call.arg_size();
    if (!(loads || name.startswith("vstore")) || count != (loads ? 2 : 3) ||
        !builtin.argument(count - 1)->getType()->isPointerTy())
        return nullptr;

    Value *offset = builtin.argument(count - 2), *base = builtin.argument(count - 1);
    Type *element = base->getType()->getNonOpaquePointerElementType();
    Type *in_register = loads ? builtin.call.getType() : builtin.argument(0)->getType();
    Type *in_memory = in_register->getWithNewType(element);

    const unsigned components = component_count(in_register);
    const unsigned stride = components == 3 && name.contains("a_half") ? 4 : components;
    Value *first = builder.CreateInBoundsGEP(
        element, base, builder.CreateMul(offset, ConstantInt::get(offset->getType(), stride)));
    Value *address =
        builder.CreateBitCast(first, in_memory->getPointerTo(base->getType()->getPointerAddressSpace()));
    const Align alignment(element->getScalarSizeInBits() / 8);

    const auto converted = [&](Value *value, Type *to) {
        return value->getType() == to ? value : convert_float(builder, value, to, name);
    };
    if (loads)
        return converted(builder.CreateAlignedLoad(in_memory, address, alignment), in_register);
    return builder.CreateAlignedStore(converted(builtin.argument(0), in_memory), address, alignment);
}

// The work-items share the copy between them and do it at once, so waiting for it is a barrier.
Value *lower_async_copy(IRBuilder<> &builder, const BuiltinCall &builtin)
{
    constexpr unsigned local_and_global_fence = 3;
    if (builtin.name == "wait_group_events")
        return call_builtin(builder, mangle("barrier", "j"), builder.getVoidTy(),
                            builder.getInt32(local_and_global_fence));
    const bool strided = builtin.name == "async_work_group_strided_copy";
    if (!strided && builtin.name != "async_work_group_copy")
        return nullptr;

    const auto address = [&](Value *base, Value *index) {
        if (strided && !points_into(*base, local_space))
            index = builder.CreateMul(index, builtin.argument(3));
        Type *element = base->getType()->getNonOpaquePointerElementType();
        if (component_count(element) == 3)
            element = FixedVectorType::get(element->getScalarType(), 4);
        base = builder.CreateBitCast(base, element->getPointerTo(base->getType()->getPointerAddressSpace()));
        return builder.CreateInBoundsGEP(element, base, index);
    };
    Value *count = builtin.argument(2);
    const auto [id, group_size] = linear_local_id(builder, count->getType());
    emit_loop(builder, id, count, group_size, [&](Value *index) {
        Value *source = address(builtin.argument(1), index);
        Value *value = builder.CreateLoad(source->getType()->getNonOpaquePointerElementType(), source);
        builder.CreateStore(value, address(builtin.argument(0), index));
    });
    return builtin.argument(builtin.call.arg_size() - 1); // the event
}

} // namespace gensw::clang_pass
