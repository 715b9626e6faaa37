#pragma once

#include <fmt/core.h>

#include <stdexcept>

namespace gensw {

// Input that we refuse. It is caught where the application called us and shown to the user as it stands.
class Error : public std::runtime_error {
public:
    template <class... Args>
    explicit Error(fmt::format_string<Args...> format, Args &&...args)
        : std::runtime_error(fmt::format(format, std::forward<Args>(args)...))
    {
    }
};

} // namespace gensw
