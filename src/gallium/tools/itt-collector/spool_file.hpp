// This process's file in the spool. Chunks of it are mapped into memory, so whatever a thread has stored is
// the kernel's to write out, however the process ends. No descriptor stays open for the program to close.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace gensw::collector {

uint64_t now();

// Call once, before anything else here.
void start_spool();

// Zeroed space on disk. Empty once writing has failed, which is reported on stderr one time.
std::span<std::byte> map_chunk(size_t bytes);

// For pthread_atfork. The child inherits no chunk, and gets its own file when it first needs one.
void prepare_fork();
void start_forked_spool();

} // namespace gensw::collector
