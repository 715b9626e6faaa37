// What the files of this folder share. Other folders do not see ittnotify.
#pragma once

#include <ittnotify.h>

#include <string>
#include <string_view>

namespace gensw::trace {

inline __itt_string_handle *handle_of(std::string_view text)
{
    return __itt_string_handle_create(std::string(text).c_str());
}

} // namespace gensw::trace
