#pragma once

#include <cstdint>

namespace gensw::passes {

// The tile of work-items that run in lockstep: `width` neighbours along one axis share a vector, and `rows`
// such vectors along another axis share an instruction stream.
struct Layout {
    static constexpr uint32_t max_width = 64, max_rows = 16;

    uint32_t width = 1; // a power of two
    uint32_t rows = 1;  // 1 if the width is
    uint32_t lane_axis = 0;
    uint32_t row_axis = 1;
    // Whether the tile assumes that range checks, clamps and quotients of ids come out alike in all its
    // lanes. A tile that finds otherwise has written nothing yet, and runs again in narrow, masked pieces.
    uint32_t speculates = false;

    // Whether the source's own vectors stay whole; see packs.hpp. Needs one row and no barriers.
    uint32_t packs = false;

    uint32_t lanes() const { return width * rows; }
    bool operator==(const Layout &) const = default;
};

} // namespace gensw::passes
