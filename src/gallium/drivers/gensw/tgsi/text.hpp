// The .tgsi file: a header of comment lines for what TGSI cannot say, then Mesa's own text form.
#pragma once

#include "tgsi/shader.hpp"

#include <string>
#include <string_view>

namespace gensw::tgsi {

std::string print(const Shader &shader);

// Reads and validates a shader; the header is optional. An Error starts with `file_name:line:`.
Shader parse(std::string_view text, std::string_view file_name = "<tgsi>");

} // namespace gensw::tgsi
