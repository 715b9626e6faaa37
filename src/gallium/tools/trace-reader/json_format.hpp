// What our traces add to the Trace Event Format of Chrome and Perfetto.
#pragma once

namespace gensw::reader {

inline constexpr const char *json_format_name = "gensw-trace";
inline constexpr unsigned json_format_version = 1;

} // namespace gensw::reader
