#pragma once

#include "groups.hpp"

#include <cstdio>

namespace gensw::reader {

// Writes the trace for Chrome and Perfetto, an event a line. Throws std::system_error if it cannot.
void write_json(const Trace &trace, const std::vector<Group> &groups, std::FILE *file);

} // namespace gensw::reader
