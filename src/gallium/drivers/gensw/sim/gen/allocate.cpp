// Linear scan over the thread's intervals. A spilled value lives in the thread's scratch space and gets a
// short-lived register around each instruction that uses it.
#include "sim/gen/flow.hpp"
#include "sim/gen/passes.hpp"

#include "util/error.hpp"

#include <algorithm>
#include <optional>
#include <queue>
#include <utility>

namespace gensw::sim {
namespace {

// Uniform values fill the file from the bottom and the others from the top, so that they leave few gaps.
class RegisterFile {
public:
    RegisterFile() { std::fill_n(taken_.begin(), first_free_register, UINT32_MAX); }

    std::optional<unsigned> find_room(const VirtualRegister &reg) const
    {
        return reg.footprint() < register_bytes ? find_part(reg.footprint()) : find_whole(reg.footprint());
    }

    void flip(unsigned address, unsigned bytes)
    {
        for (unsigned at = address; at < address + bytes; at += register_bytes) {
            taken_[at / register_bytes] ^= byte_mask(at, std::min(bytes, register_bytes));
            ever_taken_[at / register_bytes] = true;
        }
    }

    unsigned registers_used() const { return first_free_register + std::ranges::count(ever_taken_, true); }

private:
    static uint32_t byte_mask(unsigned address, unsigned bytes)
    {
        return UINT32_MAX >> (register_bytes - bytes) << address % register_bytes;
    }

    std::optional<unsigned> find_part(unsigned bytes) const
    {
        for (unsigned at = 0; at < register_file_bytes; at += bytes)
            if (!(taken_[at / register_bytes] & byte_mask(at, bytes)))
                return at;
        return {};
    }

    std::optional<unsigned> find_whole(unsigned bytes) const
    {
        unsigned run = 0;
        for (unsigned grf = register_count; grf-- > 0;) {
            run = taken_[grf] ? 0 : run + register_bytes;
            if (run == bytes)
                return grf * register_bytes;
        }
        return {};
    }

    std::array<uint32_t, register_count> taken_{}; // a bit for each byte
    std::array<bool, register_count> ever_taken_{};
};

std::vector<uint32_t> in_order_of_start(const std::vector<Interval> &intervals)
{
    std::vector<uint32_t> order;
    for (uint32_t reg = 0; reg < intervals.size(); ++reg)
        if (intervals[reg].is_used)
            order.push_back(reg);
    std::ranges::stable_sort(order, {}, [&](uint32_t reg) { return intervals[reg].first; });
    return order;
}

// How often each register is used, taking a loop to run eight times.
std::vector<double> use_weights(const Program &program)
{
    std::vector<double> weights(program.registers.size());
    double weight = 1;
    for (const Instruction &instruction : program.code) {
        weight *= instruction.op == Opcode::Do ? 8 : instruction.op == Opcode::While ? 1. / 8 : 1;
        for (const Region *region : instruction.operands())
            if (region->is_register())
                weights[region->reg()] += weight;
    }
    return weights;
}

// Wherever more than `budget` bytes are alive, gives up the values that free most for the fewest messages.
std::vector<bool> choose_spills(const Program &program, const std::vector<Interval> &intervals,
                                unsigned budget)
{
    const std::vector<double> weights = use_weights(program);
    const auto bytes = [&](uint32_t reg) { return program.registers[reg].footprint(); };
    std::vector<bool> spilled(intervals.size());
    std::vector<uint32_t> alive;
    unsigned pressure = 0;
    for (const uint32_t next : in_order_of_start(intervals)) {
        const uint32_t now = intervals[next].first;
        alive.push_back(next);
        pressure += bytes(next);
        std::erase_if(alive, [&](uint32_t reg) {
            pressure -= intervals[reg].end() <= now ? bytes(reg) : 0;
            return intervals[reg].end() <= now;
        });
        while (pressure > budget) {
            const auto victim = std::ranges::max_element(alive, {}, [&](uint32_t reg) {
                return double(intervals[reg].end() - now) * bytes(reg) / weights[reg];
            });
            spilled[*victim] = true;
            pressure -= bytes(*victim);
            alive.erase(victim);
        }
    }
    return spilled;
}

class Spiller {
public:
    Spiller(Program &program, std::vector<bool> spilled)
        : program_(program), spilled_(std::move(spilled)), slots_(spilled_.size())
    {
        for (uint32_t reg = 0; reg < spilled_.size(); ++reg)
            if (spilled_[reg]) {
                slots_[reg] = program.spill_bytes;
                program.spill_bytes += program.registers[reg].footprint();
                ++program.spilled_values;
            }
    }

    void run(const std::vector<Interval> &intervals)
    {
        const std::vector<Instruction> old = std::exchange(program_.code, {});
        for (uint32_t at = 0; at < old.size(); ++at) {
            Instruction instruction = old[at];
            for (Region &source : instruction.src)
                if (is_spilled(source))
                    source.value = stand_in(source.reg(), true, instruction.line).value;
            if (!is_spilled(instruction.dst)) {
                program_.code.push_back(instruction);
                continue;
            }
            // Any write but the very first must keep what other lanes have stored.
            const uint32_t reg = instruction.dst.reg();
            const bool keeps =
                intervals[reg].first != at && !(instruction.lanes == 1 && program_.is_whole(instruction.dst));
            const Region value = stand_in(reg, keeps, instruction.line);
            instruction.dst.value = value.value;
            program_.code.push_back(instruction);
            emit({.src = {Region{}, Region{}, value}, .line = instruction.line}, eu::Function::Write, reg);
        }
    }

private:
    bool is_spilled(const Region &region) const { return region.is_register() && spilled_[region.reg()]; }

    Region stand_in(uint32_t reg, bool fill, uint32_t line)
    {
        const VirtualRegister like = program_.registers[reg];
        const Region value = program_.new_block(Type::UD, like.is_uniform ? 0 : 4, like.bytes);
        if (fill)
            emit({.dst = value, .line = line}, eu::Function::Read, reg);
        return value;
    }

    void emit(Instruction send, eu::Function function, uint32_t reg)
    {
        send.op = Opcode::Send;
        send.message = {
            .function = function, .space = eu::Space::Spill, .displacement = int32_t(slots_[reg])};
        program_.code.push_back(send);
    }

    Program &program_;
    std::vector<bool> spilled_;
    std::vector<uint32_t> slots_;
};

} // namespace

bool allocate_registers(Program &program)
{
    const std::vector<Interval> intervals = find_intervals(program);
    std::vector<uint16_t> addresses(intervals.size());
    using Ending = std::pair<uint32_t, uint32_t>; // position and register
    std::priority_queue<Ending, std::vector<Ending>, std::greater<>> alive;
    RegisterFile file;
    const auto flip = [&](uint32_t reg) { file.flip(addresses[reg], program.registers[reg].footprint()); };

    for (const uint32_t reg : in_order_of_start(intervals)) {
        for (; !alive.empty() && alive.top().first <= intervals[reg].first; alive.pop())
            flip(alive.top().second);
        const std::optional<unsigned> room = file.find_room(program.registers[reg]);
        if (!room)
            return false;
        addresses[reg] = *room;
        flip(reg);
        alive.emplace(intervals[reg].end(), reg);
    }

    for (Instruction &instruction : program.code)
        for (Region *region : instruction.operands())
            if (region->is_register())
                region->address = addresses[region->reg()] + region->offset;
    program.registers_used = file.registers_used();
    return true;
}

// The stand-ins and the gaps need room too, and only trying shows how much.
void allocate_registers_with_spills(Program &program)
{
    constexpr int step = 8 * register_bytes;
    const std::vector<Interval> intervals = find_intervals(program);
    for (int budget = register_file_bytes - step; budget >= 0; budget -= step) {
        Program attempt = program;
        Spiller(attempt, choose_spills(program, intervals, budget)).run(intervals);
        if (allocate_registers(attempt)) {
            program = std::move(attempt);
            return;
        }
    }
    throw Error("one instruction needs more registers than a thread has");
}

} // namespace gensw::sim
