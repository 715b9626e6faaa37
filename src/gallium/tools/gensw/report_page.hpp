#pragma once

#include "trace-reader/summary.hpp"

namespace gensw::cli {

// One self-contained HTML page: the timeline, the tree of groups and the costliest tasks.
std::string report_page(const reader::Summary &summary, const std::string &title, size_t top);

} // namespace gensw::cli
