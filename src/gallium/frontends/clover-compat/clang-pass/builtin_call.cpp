#include "clang-pass/builtin_call.hpp"

#include <llvm/IR/Module.h>

namespace gensw::clang_pass {

using namespace llvm;

std::optional<BuiltinCall> BuiltinCall::of(CallInst &call)
{
    const Function *callee = call.getCalledFunction();
    StringRef text = callee && callee->isDeclaration() ? callee->getName() : "";
    size_t length = 0;
    if (!text.consume_front("_Z") || text.consumeInteger(10, length) || length >= text.size())
        return std::nullopt;
    return BuiltinCall{call, text.take_front(length), text.drop_front(length)};
}

bool BuiltinCall::first_is_signed() const
{
    const StringRef element = parameters.startswith("Dv") ? parameters.split('_').second : parameters;
    return StringRef("acsil").contains(element.front());
}

void BuiltinCall::replace_with(Value *result) const
{
    if (!call.use_empty())
        call.replaceAllUsesWith(result);
    call.eraseFromParent();
}

std::string mangle(StringRef name, StringRef parameters)
{
    return ("_Z" + Twine(name.size()) + name + parameters).str();
}

CallInst *call_builtin(IRBuilder<> &builder, StringRef mangled_name, Type *result,
                       ArrayRef<Value *> arguments)
{
    SmallVector<Type *> types;
    for (const Value *argument : arguments)
        types.push_back(argument->getType());
    FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
        mangled_name, FunctionType::get(result, types, false));
    cast<Function>(callee.getCallee()->stripPointerCasts())->setCallingConv(CallingConv::SPIR_FUNC);

    CallInst *call = builder.CreateCall(callee, arguments);
    call->setCallingConv(CallingConv::SPIR_FUNC);
    if (!result->isVoidTy() && none_of(types, [](const Type *type) { return type->isPointerTy(); })) {
        call->setDoesNotAccessMemory();
        call->setDoesNotThrow();
        call->addFnAttr(Attribute::WillReturn);
    }
    return call;
}

} // namespace gensw::clang_pass
