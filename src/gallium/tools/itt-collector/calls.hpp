#pragma once

#include <string_view>

namespace gensw::collector {

// Our function for an ITT call such as "__itt_task_begin", or null if we do not take that call.
void *find_call(std::string_view name);

} // namespace gensw::collector
