// How the Clang pass speaks to the tools through SPIR-V and NIR, which have no place for source lines: with
// volatile stores to addresses that no process can have.
#pragma once

#include "eu/message.hpp"

#include <cstdint>

namespace gensw::sim {

enum class Mark : uint8_t {
    Line,        // stores the site of the code that follows
    Use,         // stores the result of a read, to keep the read alive
    OutOfBounds, // stores an offset into a variable and, in the upper half, the variable's size
    Misaligned,  // stores the distance from an aligned address and, in the upper half, the alignment
};

// For a variable that reaches to the end of its address space.
inline constexpr uint32_t unknown_size = INT32_MAX;

// The address of a mark. A fault also tells of the access that was left out for it.
struct MarkAddress {
    Mark mark = Mark::Line;
    eu::Space space = eu::Space::None;
    bool writes = false;
    uint16_t bytes = 0;

    static constexpr uint64_t prefix = 0xfeed'5173;

    constexpr uint64_t encode() const
    {
        return prefix << 32 | uint64_t(mark) << 28 | uint64_t(space) << 24 | uint64_t(writes) << 20 |
               uint64_t(bytes) << 3;
    }
    static constexpr bool is_mark(uint64_t address) { return address >> 32 == prefix; }
    static constexpr MarkAddress decode(uint64_t address)
    {
        return {Mark(address >> 28 & 15), eu::Space(address >> 24 & 15), bool(address >> 20 & 1),
                uint16_t(address >> 3)};
    }
};

// A site is what travels as an instruction's line: the line itself, below a tag for the file and for the
// variable that the instruction accesses. Tag 0 is the program's own text and no variable.
inline constexpr unsigned site_line_bits = 20, site_tag_count = 1024;
// A barrier's site also tells of its flags.
inline constexpr uint32_t site_no_local_fence = 1u << 30, site_no_global_fence = 1u << 31;
// A read's site tells whether it takes bytes along that the program need not have set.
inline constexpr uint32_t site_may_be_unset = 1u << 30;

constexpr uint32_t make_site(uint32_t line, uint32_t tag)
{
    return tag << site_line_bits | (line >> site_line_bits ? 0 : line);
}

constexpr uint32_t site_line(uint32_t site)
{
    return site & ((1u << site_line_bits) - 1);
}

constexpr uint32_t site_tag(uint32_t site)
{
    return (site >> site_line_bits) % site_tag_count;
}

} // namespace gensw::sim
