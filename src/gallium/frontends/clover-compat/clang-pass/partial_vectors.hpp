#pragma once

namespace llvm {
class Function;
}

namespace gensw::clang_pass {

// Runs before SROA, which would turn a copy of five components of a float8 into a vector of five.
void expand_copies_of_partial_vectors(llvm::Function &function);

} // namespace gensw::clang_pass
