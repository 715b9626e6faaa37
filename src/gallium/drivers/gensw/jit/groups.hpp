#pragma once

#include "jit/jit.hpp"

namespace llvm {
class Module;
}

namespace gensw::jit {

// Adds the kernel's one function, whose signature is that of Code::run.
void emit_kernel(llvm::Module &module, const Source &source);

} // namespace gensw::jit
