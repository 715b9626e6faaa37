// Mesa gives every texel 32-bit components, whatever the SPIR-V says. So read_imageh and write_imageh become
// their float versions and a conversion.
#include "clang-pass/builtin_call.hpp"

namespace gensw::clang_pass {

using namespace llvm;

Value *lower_half_image_access(IRBuilder<> &builder, const BuiltinCall &builtin)
{
    Type *float4 = FixedVectorType::get(builder.getFloatTy(), 4);
    SmallVector<Value *> arguments(builtin.call.args());
    StringRef parameters = builtin.parameters;
    if (builtin.name == "read_imageh") {
        Value *color = call_builtin(builder, mangle("read_imagef", parameters), float4, arguments);
        return convert_float(builder, color, builtin.call.getType(), "");
    }
    if (builtin.name != "write_imageh" || !parameters.consume_back("Dv4_Dh"))
        return nullptr;
    arguments.back() = builder.CreateFPExt(arguments.back(), float4);
    return call_builtin(builder, mangle("write_imagef", parameters.str() + "Dv4_f"), builder.getVoidTy(),
                        arguments);
}

} // namespace gensw::clang_pass
