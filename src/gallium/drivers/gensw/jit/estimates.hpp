// AVX-512's 14-bit estimates. Refined with multiply-adds, they are several times as fast as the divider.
#pragma once

#include "jit/emitter.hpp"

namespace gensw::jit {

// Of 1 / sqrt(x), for floats.
Value *estimate_inverse_root(Emitter &ir, Value *x);

// factor / x for a vector of normal doubles and a factor near 1, to within 2^-51 of the result.
Value *refined_quotient(Emitter &ir, double factor, Value *x);

} // namespace gensw::jit
