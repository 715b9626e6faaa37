// One launch of a Gen program: what all of its threads share.
#pragma once

#include "sim/machine/observer.hpp"

#include "eu/launch.hpp"

namespace gensw::sim {

// Memory that the launch has bound.
struct Buffer {
    enum class Role : uint8_t { Argument, ShaderBuffer, Constants, Texture, Image };

    eu::Memory memory;
    Role role = Role::Argument;
    uint32_t slot = 0; // counted among those of its role
};

// Each one once, in an order that does not depend on addresses.
std::vector<Buffer> bound_buffers(const eu::Launch &launch);
int32_t index_of(std::span<const Buffer> buffers, const eu::Memory &memory);
eu::Memory memory_of(const eu::Image &image);

uint32_t group_items(const eu::Launch &launch);
uint64_t total_groups(const eu::Launch &launch);
eu::Size3 global_size(const eu::Launch &launch);

// The place of an index in a box whose x counts fastest.
eu::Size3 coordinates(uint64_t index, const eu::Size3 &extent);

class Grid {
public:
    Grid(const Program &program, const eu::Launch &launch);

    uint32_t threads_per_group() const { return (group_items(launch) + program.width - 1) / program.width; }
    uint32_t local_bytes() const { return program.local_bytes + launch.argument_local_bytes; }
    void begin_group(Group &group, uint64_t index) const;

    // The buffer that the pointer of a global access is known to come from, or no_buffer.
    int32_t buffer_of(const eu::Message &message) const
    {
        return message.space == eu::Space::Global && message.binding < pointers_.size()
                   ? pointers_[message.binding].buffer
                   : no_buffer;
    }
    // Fills in where an access to a buffer or an image goes.
    void locate(Access &access, uint64_t address) const;

    // What each ALU instruction, atomic and image message computes, in the form that eu/ evaluates.
    const eu::Program &operations() const { return operations_; }

    const Program &program;
    const eu::Launch &launch;
    const std::vector<Buffer> buffers;

private:
    struct Pointer {
        int32_t buffer;
        int64_t offset; // not 0 for a sub-buffer
    };

    int32_t find_buffer(uint64_t address) const;

    std::vector<Pointer> pointers_;
    eu::Program operations_;
};

// Runs all groups one after the other, and returns the number of instructions that their threads executed.
// Throws an Error once that exceeds the limit.
uint64_t run(const Grid &grid, Observer &observer, uint64_t instruction_limit = UINT64_MAX);

} // namespace gensw::sim
