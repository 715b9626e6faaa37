#pragma once

#include "sim/machine/grid.hpp"

namespace gensw::sim {

// Tells stray pointers from shared virtual memory, which a launch uses without binding it.
class SharedMemory {
public:
    explicit SharedMemory(const Grid &grid);

    // Whether an access that is outside every buffer may be a legal one.
    bool may_hold(const Access &access);

private:
    bool is_mapped(uint64_t address);

    bool is_in_use_ = false; // some argument that is no buffer looks like a pointer
    uint64_t last_mapped_page_ = UINT64_MAX;
};

} // namespace gensw::sim
