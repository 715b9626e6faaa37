// Of what -cl-kernel-arg-info asks for, a parameter's name reaches Clover but its type's name does not. So
// the name becomes "samples:float*", which the layer takes apart again.
#include "clang-pass/passes.hpp"

namespace gensw::clang_pass {

using namespace llvm;

void put_types_in_parameter_names(Function &function)
{
    const MDNode *names = function.getMetadata("kernel_arg_name");
    const MDNode *types = function.getMetadata("kernel_arg_type");
    if (!names || !types)
        return;
    for (Argument &parameter : function.args()) {
        const auto text = [&](const MDNode *list) {
            return cast<MDString>(list->getOperand(parameter.getArgNo()))->getString();
        };
        parameter.setName(text(names) + ":" + text(types));
    }
}

} // namespace gensw::clang_pass
