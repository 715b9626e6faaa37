// Clover's validator refuses SPIR-V with 64-bit integer atomics, but lets an exchange of doubles through. So
// the Clang pass writes every 64-bit atomic operation as three such exchanges on its address, whose data are
// the operation, the value to compare with and the operand. The last one gives the result.
#pragma once

#include <cstdint>

namespace gensw::nir {

enum class WideAtomic : uint64_t {
    Add,
    And,
    Or,
    Xor,
    SignedMin,
    SignedMax,
    UnsignedMin,
    UnsignedMax,
    Exchange,
    CompareExchange
};

} // namespace gensw::nir
