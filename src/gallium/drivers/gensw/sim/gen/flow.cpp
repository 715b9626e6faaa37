#include "sim/gen/flow.hpp"

#include "sim/gen/passes.hpp"

#include <algorithm>
#include <numeric>

namespace gensw::sim {
namespace {

constexpr uint32_t no_loop = UINT32_MAX;

// For each position the `do` of the innermost loop around it. A `do` lies outside its own loop.
std::vector<uint32_t> enclosing_loops(const Program &program)
{
    std::vector<uint32_t> loops(program.code.size());
    uint32_t current = no_loop;
    for (uint32_t at = 0; at < program.code.size(); ++at) {
        loops[at] = current;
        if (program.code[at].op == Opcode::Do)
            current = at;
        else if (program.code[at].op == Opcode::While)
            current = loops[current];
    }
    return loops;
}

bool always_branches(const Instruction &instruction)
{
    const bool has_predicate = instruction.flag != no_flag || instruction.src[0].file != Region::File::Null;
    return instruction.is_flow() && !has_predicate && instruction.op != Opcode::Endif &&
           instruction.op != Opcode::Do;
}

} // namespace

std::vector<uint32_t> branch_targets(const Program &program)
{
    const std::vector<uint32_t> loops = enclosing_loops(program);
    std::vector<uint32_t> targets(program.code.size()), open;
    for (uint32_t at = 0; at < program.code.size(); ++at) {
        switch (program.code[at].op) {
        case Opcode::If: open.push_back(at); break;
        case Opcode::Else:
            targets[open.back()] = at + 1;
            open.back() = at;
            break;
        case Opcode::Endif:
            targets[open.back()] = targets[at] = at + 1;
            open.pop_back();
            break;
        case Opcode::While:
            targets[at] = loops[at] + 1;
            targets[loops[at]] = at;
            break;
        default: break;
        }
    }
    for (uint32_t at = 0; at < program.code.size(); ++at)
        if (const Opcode op = program.code[at].op; op == Opcode::Break || op == Opcode::Cont)
            targets[at] = targets[loops[at]] + (op == Opcode::Break);
    return targets;
}

void link_branches(Program &program)
{
    const std::vector<uint32_t> targets = branch_targets(program);
    std::vector<uint32_t> moved_to(program.code.size() + 1);
    for (uint32_t at = 0; at < program.code.size(); ++at)
        moved_to[at + 1] = moved_to[at] + (program.code[at].op != Opcode::Do);
    for (uint32_t at = 0; at < program.code.size(); ++at)
        program.code[at].target = moved_to[targets[at]];
    std::erase_if(program.code, [](const Instruction &instruction) { return instruction.op == Opcode::Do; });
}

std::vector<Block> find_blocks(const Program &program)
{
    std::vector<Block> blocks{{}};
    for (uint32_t at = 0; at < program.code.size(); ++at) {
        if (program.code[at].op == Opcode::While && blocks.back().begin != at) // the target of `cont`
            blocks.push_back({at, at});
        blocks.back().end = at + 1;
        if (program.code[at].is_flow())
            blocks.push_back({at + 1, at + 1});
    }
    return blocks;
}

std::vector<Uses> find_uses(const Program &program)
{
    std::vector<Uses> uses(program.registers.size());
    for (uint32_t at = 0; at < program.code.size(); ++at) {
        for (const Region &source : program.code[at].src)
            if (source.is_register())
                uses[source.reg()].reads.push_back(at);
        if (const Region &dst = program.code[at].dst; dst.is_register())
            uses[dst.reg()].writes.push_back(at);
    }
    return uses;
}

LaneLiveness::LaneLiveness(const Program &program)
    : program_(program), blocks_(find_blocks(program)), uses_(find_uses(program)),
      block_of_(program.code.size() + 1, blocks_.size() - 1), reachable_(blocks_.size()),
      successors_(blocks_.size()), predecessors_(blocks_.size()), live_in_(blocks_.size())
{
    for (uint32_t block = 0; block < blocks_.size(); ++block)
        std::fill(&block_of_[blocks_[block].begin], &block_of_[blocks_[block].end], block);
    connect_blocks();
    for (uint32_t reg = 0; reg < uses_.size(); ++reg)
        for (const uint32_t read : uses_[reg].reads)
            mark_live(reg, read);
}

void LaneLiveness::connect_blocks()
{
    const std::vector<uint32_t> targets = branch_targets(program_);
    reachable_[0] = true;
    for (uint32_t block = 0; block + 1 < blocks_.size(); ++block) {
        if (!reachable_[block])
            continue;
        const auto connect = [&](uint32_t next) {
            successors_[block].push_back(next);
            predecessors_[next].push_back(block);
            reachable_[next] = true;
        };
        const uint32_t at = blocks_[block].end - 1;
        const Instruction &last = program_.code[at];
        if (last.is_flow() && last.op != Opcode::Do)
            connect(block_of_[targets[at]]);
        if (!always_branches(last))
            connect(block + 1);
    }
}

// Walks back from a read to the writes that reach it. Registers come in order, so each list stays sorted.
void LaneLiveness::mark_live(uint32_t reg, uint32_t read)
{
    if (is_defined_in(reg, blocks_[block_of_[read]].begin, read))
        return;
    for (std::vector<uint32_t> work{block_of_[read]}; !work.empty();) {
        const uint32_t block = work.back();
        work.pop_back();
        if (!live_in_[block].empty() && live_in_[block].back() == reg)
            continue;
        live_in_[block].push_back(reg);
        for (const uint32_t before : predecessors_[block])
            if (!is_defined_in(reg, blocks_[before].begin, blocks_[before].end))
                work.push_back(before);
    }
}

bool LaneLiveness::defines(uint32_t position) const
{
    const Region &dst = program_.code[position].dst;
    return program_.is_whole(dst) || uses_[dst.reg()].writes.front() == position;
}

bool LaneLiveness::is_defined_in(uint32_t reg, uint32_t begin, uint32_t end) const
{
    const std::vector<uint32_t> &writes = uses_[reg].writes;
    return std::any_of(std::ranges::lower_bound(writes, begin), std::ranges::lower_bound(writes, end),
                       [&](uint32_t write) { return defines(write); });
}

bool LaneLiveness::is_live_into(uint32_t reg, uint32_t block_begin) const
{
    return std::ranges::binary_search(live_in_[block_of_[block_begin]], reg);
}

bool LaneLiveness::is_live_after(uint32_t reg, uint32_t position) const
{
    const uint32_t block = block_of_[position], end = blocks_[block].end;
    const auto read = std::ranges::upper_bound(uses_[reg].reads, position);
    if (read != uses_[reg].reads.end() && *read < end)
        return !is_defined_in(reg, position + 1, *read);
    return !is_defined_in(reg, position + 1, end) &&
           std::ranges::any_of(successors_[block],
                               [&](uint32_t next) { return is_live_into(reg, blocks_[next].begin); });
}

std::vector<Interval> find_intervals(const Program &program)
{
    std::vector<Interval> intervals(program.registers.size());
    for (uint32_t at = 0; at < program.code.size(); ++at) {
        for (const Region *region : program.code[at].operands())
            if (region->is_register()) {
                Interval &interval = intervals[region->reg()];
                interval = {interval.is_used ? interval.first : at, at, true};
            }
    }

    const std::vector<uint32_t> loops = enclosing_loops(program), loop_end = branch_targets(program);
    for (Interval &interval : intervals) {
        if (!interval.is_used)
            continue;
        const auto [first, last, is_used] = interval;
        for (uint32_t loop = loops[first]; loop != no_loop && loop_end[loop] < last; loop = loops[loop])
            interval.first = loop;
        for (uint32_t loop = loops[last]; loop != no_loop && loop > first; loop = loops[loop])
            interval.last = loop_end[loop];
    }
    return intervals;
}

std::vector<uint32_t> find_pressure(const Program &program, const std::vector<Interval> &intervals)
{
    std::vector<uint32_t> pressure(program.code.size() + 1);
    for (uint32_t reg = 0; reg < intervals.size(); ++reg)
        if (intervals[reg].is_used) {
            pressure[intervals[reg].first] += program.registers[reg].footprint();
            pressure[intervals[reg].end()] -= program.registers[reg].footprint();
        }
    std::partial_sum(pressure.begin(), pressure.end(), pressure.begin());
    return pressure;
}

uint32_t peak_pressure(const Program &program)
{
    return std::ranges::max(find_pressure(program, find_intervals(program)));
}

} // namespace gensw::sim
