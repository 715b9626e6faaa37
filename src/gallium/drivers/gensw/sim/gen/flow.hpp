// The shape of a program's flow, and two views of when its registers are in use.
#pragma once

#include "sim/gen/program.hpp"

namespace gensw::sim {

// For each flow instruction, where the lanes that it diverts go on. For `do`, that is the end of its loop.
std::vector<uint32_t> branch_targets(const Program &program);

// Straight code from `begin` up to `end`. Only its last instruction can be flow.
struct Block {
    uint32_t begin = 0, end = 0;
};
std::vector<Block> find_blocks(const Program &program);

// Where each virtual register is written and read, in order.
struct Uses {
    std::vector<uint32_t> writes, reads;
};
std::vector<Uses> find_uses(const Program &program);

// A single lane's view: what it may still read on the paths that it can take.
class LaneLiveness {
public:
    explicit LaneLiveness(const Program &program);

    // Whether what `reg` holds after the instruction at `position` can be read later.
    bool is_live_after(uint32_t reg, uint32_t position) const;
    bool is_live_into(uint32_t reg, uint32_t block_begin) const;
    // Whether the instruction starts a new value, rather than filling in a further part of a block.
    bool defines(uint32_t position) const;
    bool is_reachable(uint32_t position) const { return reachable_[block_of_[position]]; }

private:
    void connect_blocks();
    void mark_live(uint32_t reg, uint32_t read);
    bool is_defined_in(uint32_t reg, uint32_t begin, uint32_t end) const;

    const Program &program_;
    std::vector<Block> blocks_;
    std::vector<Uses> uses_;
    std::vector<uint32_t> block_of_;
    std::vector<bool> reachable_;
    std::vector<std::vector<uint32_t>> successors_, predecessors_, live_in_;
};

// The thread's view. It walks through both sides of every branch while the other lanes wait, so a register is
// taken from its first use to its last, and for the whole of any loop that it enters or leaves.
struct Interval {
    uint32_t first = 0, last = 0;
    bool is_used = false;

    // An instruction may write where the last of a source has just been read.
    uint32_t end() const { return std::max(last, first + 1); }
};
std::vector<Interval> find_intervals(const Program &program);

// The bytes of the register file that are taken after each instruction.
std::vector<uint32_t> find_pressure(const Program &program, const std::vector<Interval> &intervals);
uint32_t peak_pressure(const Program &program);

} // namespace gensw::sim
