#pragma once

#include "jit/emitter.hpp"

namespace gensw::jit {

// IntDiv or IntMod on vectors, as eu/semantics.hpp defines them. Null where LLVM's own code is as good.
Value *emit_division(Emitter &ir, Opcode op, Type type, Value *a, Value *b);

} // namespace gensw::jit
