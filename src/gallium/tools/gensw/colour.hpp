#pragma once

#include <string>
#include <string_view>

namespace gensw::cli {

// Whether stdout is a terminal that wants colour.
bool wants_colour();

// Marks comments, each line's opcode and registers in any of our listings.
std::string coloured(std::string_view listing);

} // namespace gensw::cli
