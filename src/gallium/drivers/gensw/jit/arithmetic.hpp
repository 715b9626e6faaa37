#pragma once

#include "jit/emitter.hpp"

namespace gensw::jit {

// An ALU instruction on sources of `width` lanes each. Any LLVM type of the right size may hold a source.
Value *emit_arithmetic(Emitter &emitter, const Instruction &instruction, llvm::ArrayRef<Value *> sources,
                       unsigned width);

} // namespace gensw::jit
