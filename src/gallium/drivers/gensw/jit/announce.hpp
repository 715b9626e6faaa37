// Tells perf and gdb the names of kernels, if GENSW_DEBUG asks for it.
#pragma once

#include <llvm/ExecutionEngine/RuntimeDyld.h>

namespace gensw::jit {

// Returns whether anyone was told. If so, the code must stay mapped: perf has no way to withdraw a name.
bool announce(const llvm::object::ObjectFile &object, const llvm::RuntimeDyld::LoadedObjectInfo &loaded,
              uint64_t entry_address);

} // namespace gensw::jit
