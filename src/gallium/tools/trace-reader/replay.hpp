#pragma once

#include "spool_reader.hpp"
#include "trace.hpp"

namespace gensw::reader {

// Merges the threads and processes of a spool into one trace. Throws only if a file is of another format.
Trace replay(const std::vector<Bytes> &files);

} // namespace gensw::reader
