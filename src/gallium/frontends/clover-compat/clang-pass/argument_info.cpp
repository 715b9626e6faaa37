// Of what -cl-kernel-arg-info asks for, a parameter's name reaches Clover but its type does not. So the name
// becomes "samples:float*:restrict const", which the layer takes apart again.
#include "clang-pass/passes.hpp"

namespace gensw::clang_pass {

using namespace llvm;

void put_types_in_parameter_names(Function &function)
{
    if (!function.getMetadata("kernel_arg_name"))
        return;
    LLVMContext &context = function.getContext();
    std::vector<Metadata *> names;
    for (unsigned index = 0; index < function.arg_size(); index++) {
        const auto text = [&](StringRef list) {
            return cast<MDString>(function.getMetadata(list)->getOperand(index))->getString();
        };
        const std::string name =
            (text("kernel_arg_name") + ":" + text("kernel_arg_type") + ":" + text("kernel_arg_type_qual"))
                .str();
        names.push_back(MDString::get(context, name));
    }
    function.setMetadata("kernel_arg_name", MDNode::get(context, names));
}

} // namespace gensw::clang_pass
