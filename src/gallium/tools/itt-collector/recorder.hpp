// The event path: each thread appends to a chunk of its own, without a lock.
#pragma once

#include "format.hpp"

namespace gensw::collector {

void start_recording();

// Stamps the event with the present time and stores it. The payload is cut at spool::max_payload_bytes.
void record(const spool::Event &event);

// The number under which `text` is known in this process's file. `slot` is a handle's reserved field,
// null at first, in which the number is remembered.
uint32_t known_name(void *const &slot);
uint32_t define_name(void *const &slot, const char *text, uint32_t owner = 0);

} // namespace gensw::collector
