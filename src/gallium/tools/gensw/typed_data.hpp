// Numbers and buffers as the command line gives them: `f32=2.5`, `u32[]=1,2,3`, `u32[64]` or `i8[64]=1,-1`.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace gensw::cli {

struct TypedData {
    // A buffer is filled with its values over and over, or with zeros. Throws an Error that quotes the text.
    explicit TypedData(const std::string &text);

    // The elements, with spaces between them.
    std::string print() const;

    size_t type = 0;
    size_t element_bytes = 0;
    bool has_brackets = false;
    std::vector<std::byte> bytes;
};

} // namespace gensw::cli
