#pragma once

#include <llvm/IR/Function.h>

namespace gensw::jit {

// Gives each vector of a wide row a mask register of its own. LLVM would keep the row's mask in one, and the
// shifts that take it apart and put it together add a dozen cycles to each trip of a divergent loop.
void split_masks(llvm::Function &function, unsigned vector_bytes);

} // namespace gensw::jit
