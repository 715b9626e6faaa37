#pragma once

#include "passes/machine.hpp"

#include <string>

namespace gensw::jit {

struct Target {
    passes::Machine machine;
    std::string isa;
    std::string cpu;      // LLVM's name, for its scheduling model
    std::string features; // in LLVM's form
};

// The host, lowered to GENSW_ISA if that is set. Throws an Error for a value that it does not know.
const Target &host_target();

} // namespace gensw::jit
