#pragma once

#include <string>
#include <string_view>

namespace gensw::cli {

// Text that stays text, between tags and in a quoted attribute.
std::string escape_html(std::string_view text);

} // namespace gensw::cli
