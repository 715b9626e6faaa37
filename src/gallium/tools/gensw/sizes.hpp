#pragma once

#include "eu/ir.hpp"
#include "util/error.hpp"

#include <algorithm>

namespace gensw::cli {

// The value of an option such as `--block 8,8`. Axes that are left out have 1.
inline eu::Size3 three_sizes(const std::vector<uint32_t> &given, std::string_view option)
{
    eu::Size3 size{1, 1, 1};
    if (given.size() > size.size() || std::ranges::count(given, 0))
        throw Error("{} takes one to three sizes of at least 1", option);
    std::ranges::copy(given, size.begin());
    return size;
}

} // namespace gensw::cli
