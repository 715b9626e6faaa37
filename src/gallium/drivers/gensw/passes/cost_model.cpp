// A loop costs the larger of its throughput and its longest chain of latencies. Throughput counts vectors
// and rows, the way that each access will be made, and the traffic of values that do not fit in registers.
#include "passes/cost_model.hpp"

#include "passes/footprint.hpp"
#include "passes/loops.hpp"

#include <algorithm>
#include <cmath>

namespace gensw::passes {
namespace {

constexpr double assumed_trips = 32;
// A core overlaps successive tiles or iterations by about this many instructions.
constexpr double reorder_window = 120;

// A vector that has to come back from the stack, with its share of the store.
constexpr double reload_cycles = 0.45;
// And a vector that goes round a loop through memory.
constexpr double carried_spill_cycles = 3;
// Stepping to the next tile, and computing its ids again.
constexpr double segment_cycles = 4;
// A cache line that has to come from further out than the first level.
constexpr double line_cycles = 4;

struct Timing {
    double issue, latency;
};

Timing alu_timing(const Instruction &instruction, bool is_vector, const Machine &machine)
{
    const Type type = instruction.src.back().type;
    const bool is_wide = bits(type) == 64;
    switch (instruction.op) {
    case Opcode::Mov: return instruction.is_copy() ? Timing{0, 0} : Timing{is_vector ? 0.6 : 0.4, 3};
    case Opcode::Sel: return {0.5, 2};
    case Opcode::Mul:
    case Opcode::Mulh:
        return is_float(type) ? Timing{0.5, 4} : is_vector && is_wide ? Timing{3, 8} : Timing{0.8, 4};
    case Opcode::Lzd:
    case Opcode::Cbit:
    case Opcode::Bfrev: return is_vector ? Timing{4, 10} : Timing{0.5, 2};
    case Opcode::IntDiv:
    case Opcode::IntMod:
        if (is_vector && machine.has_estimates && (is_wide || !instruction.src[1].is_immediate()))
            return {is_wide ? 12.0 : 9.0, is_wide ? 100.0 : 60.0};
        if (is_wide && is_vector)
            return {40, 40};
        return instruction.src[1].is_immediate() ? Timing{2.5, 10} : Timing{is_vector ? 14.0 : 7.0, 24};
    default:
        if (info(instruction.op).unit == eu::Unit::Math)
            return {5, is_vector && machine.has_estimates ? 28.0 : 16.0};
        return is_float(type) ? Timing{0.5, 4} : Timing{0.3, 1};
    }
}

class Model {
public:
    Model(const Program &program, const Structure &structure, const Layout &layout, const Machine &machine)
        : program_(program), code_(program.code), structure_(structure), layout_(layout), machine_(machine),
          shapes_(program, structure, layout), footprint_(program, structure, shapes_, layout, machine),
          paths_(program.register_count), live_vectors_(program.code.size()),
          last_touched_(program.register_count), is_invariant_(program.register_count)
    {
    }

    Cost run()
    {
        cost_.cycles = loop_cycles(top_level);
        return cost_;
    }

private:
    struct Totals {
        double cycles = 0, inner_loops = 0, instructions = 0, longest_path = 0, carried_path = 0,
               carried_vectors = 0;
    };
    // When a register is ready within an iteration, and how much of that follows from the iteration before.
    struct Path {
        double any = 0, carried = -1;
    };

    double rows(const Shape &shape) const { return footprint_.rows(shape); }
    double vectors(Type type) const { return footprint_.vectors(type); }
    double mask_vectors() const { return vectors(Type::Flag) * layout_.rows; }

    double loop_cycles(Position loop)
    {
        Totals totals{.cycles = 1};
        count_live_vectors(loop);
        add_block(loop, 1, totals);
        totals.cycles +=
            carried_spill_cycles * std::max(0.0, totals.carried_vectors + 3 - machine_.vector_registers);
        const double chain =
            totals.longest_path * totals.instructions / (totals.instructions + reorder_window);
        // Bounds that are close do not overlap perfectly.
        const double latency = std::max(totals.carried_path, chain);
        return totals.inner_loops + std::max(totals.cycles, latency) +
               0.25 * std::min(totals.cycles, latency);
    }

    // The more lanes, the longer the slowest keeps the others waiting.
    double waiting(Position loop)
    {
        const Trips trips = classify_trips(program_, structure_, shapes_, loop);
        cost_.has_ragged_loops |= trips != Trips::ByIds;
        if (trips != Trips::ByLength)
            return std::pow(layout_.lanes(), trips == Trips::ByResults ? 0.22 : 0);
        // One long lane may keep a whole tile going, so a second vector never pays.
        const double in_one_vector = std::min(layout_.lanes(), machine_.native_width());
        return std::sqrt(in_one_vector) * layout_.lanes() / in_one_vector;
    }

    void add_block(Position block, double weight, Totals &totals)
    {
        const Range body = structure_.body(block);
        for (Position at = body.begin; at < body.end; at = structure_.next(at)) {
            if (code_[at].op == Opcode::Do) {
                const bool is_widened = layout_ == Layout{} && runs_along_arrays(program_, structure_, at);
                const double cycles = loop_cycles(at) / (is_widened ? 0.6 * machine_.native_width() : 1);
                totals.inner_loops += weight * assumed_trips * waiting(at) * cycles;
            } else if (code_[at].op == Opcode::If) {
                totals.cycles += weight * (shapes_.diverges(at) ? 0.5 + 0.6 * mask_vectors() : 0.5);
                const Position second = structure_.else_block(at);
                const double share = shapes_.diverges(at) ? 0.8 * weight : weight / 2;
                add_block(at, share, totals);
                if (second != top_level)
                    add_block(second, share, totals);
            } else if (code_[at].is_send(Function::Barrier)) {
                totals.cycles += weight * segment_cycles;
            } else if (!is_jump(code_[at].op)) {
                add_instruction(at, weight, totals);
            }
        }
    }

    void add_instruction(Position at, double weight, Totals &totals)
    {
        const Instruction &instruction = code_[at];
        if (!is_alu(instruction.op) && (!instruction.has_address() || is_pure(instruction)))
            return;
        if (is_hoisted(at)) {
            for (const Operand &result : instruction.dst)
                is_invariant_[result.reg()] = true;
            weight /= assumed_trips;
        }
        Timing timing{};
        double count = 0;
        if (instruction.has_address()) {
            timing = {layout_.packs && component_count(instruction) > 1 ? packed_access_cycles(instruction)
                                                                        : access_cycles(instruction),
                      shapes_.of(instruction.src[eu::offset_source]).lanes.is_linear() ? 8.0 : 26.0};
            count = 2 * timing.issue;
            timing.issue += !instruction.has_effect() && leaps(program_, structure_, at)
                                ? line_cycles * lines_read(instruction)
                                : 0;
        } else {
            const Operand &result = instruction.dst[0];
            timing = shapes_.is_masked_write(at)
                         ? Timing{0.5, 2}
                         : alu_timing(instruction, !shapes_.of(result).lanes.is_linear(), machine_);
            const Type widest = bits(result.type) > bits(instruction.src.back().type)
                                    ? result.type
                                    : instruction.src.back().type;
            count = timing.issue > 0 ? footprint_.of(result, widest) : 0;
            if (structure_.reads(result.reg()).begin < at &&
                (layout_.packs || !shapes_.of(result).lanes.is_linear()))
                totals.carried_vectors += footprint_.of(result, result.type);
            timing.issue = count * timing.issue + reload_cycles * reloads(at);
        }
        for (const Operand &result : instruction.dst)
            timing.issue += 0.6 * footprint_.shuffles(result.reg());
        cost_.code_size += count;
        totals.instructions += weight * count;
        totals.cycles += weight * timing.issue;
        extend_paths(at, is_hoisted(at) ? 0 : timing.latency, totals);
    }

    // Whether LLVM will move an instruction out of its loop. That a buffer is not also written there is a
    // guess.
    bool is_hoisted(Position at) const
    {
        const Instruction &instruction = code_[at];
        const Position loop = structure_.loop(at);
        const auto stays = [&](const Operand &x) {
            return !x.is_register() || structure_.writes(x.reg()).end <= loop || is_invariant_[x.reg()];
        };
        const bool can_move = is_alu(instruction.op) ||
                              (instruction.message.space == Space::Global && !instruction.has_effect());
        return loop != top_level && can_move && structure_.is_value(instruction.dst[0].reg()) &&
               std::ranges::all_of(instruction.src, stays);
    }

    // Where registers run short, the sources that have not been touched for longest are on the stack.
    double reloads(Position at)
    {
        const double spare = machine_.vector_registers - 1.0;
        double missing = 0;
        for (const Operand &source : code_[at].src)
            if (source.is_register() && (layout_.packs || !shapes_.of(source).lanes.is_linear()) &&
                vector_clock_ - std::exchange(last_touched_[source.reg()], vector_clock_) >= spare)
                missing += footprint_.of(source, source.type);
        const Operand &result = code_[at].dst[0];
        last_touched_[result.reg()] = vector_clock_ += footprint_.of(result, result.type);
        return missing * std::clamp(2 * (1 - spare / live_vectors_[at]), 0.0, 1.0);
    }

    void extend_paths(Position at, double latency, Totals &totals)
    {
        const Position loop = structure_.loop(at);
        Path path;
        for (const Operand &source : code_[at].src) {
            if (!source.is_register())
                continue;
            const Range writes = structure_.writes(source.reg());
            const Path &before = paths_[source.reg()];

            if (writes.end > at) {
                path.carried = std::max(path.carried, 0.0);
            } else if (structure_.loop(writes.end - 1) == loop) {
                path.any = std::max(path.any, before.any);
                path.carried = std::max(path.carried, before.carried);
            }
        }
        path.any += latency;
        path.carried += path.carried < 0 ? 0 : latency;
        totals.longest_path = std::max(totals.longest_path, path.any);
        for (const Operand &result : code_[at].dst) {
            paths_[result.reg()] = path;
            // A counter that only forms addresses runs ahead, so a path through a load is no cycle.
            if (code_[at].op == Opcode::Send &&
                shapes_.of(code_[at].src[eu::offset_source]).lanes.is_linear())
                paths_[result.reg()].carried = -1;
            if (structure_.reads(result.reg()).begin < at)
                totals.carried_path = std::max(totals.carried_path, path.carried);
        }
    }

    double access_cycles(const Instruction &send) const
    {
        const Shape base = shapes_.of(send.src[eu::base_source]),
                    offset = shapes_.of(send.src[eu::offset_source]);
        const Type type = data_type(send);
        const double count = component_count(send), width = layout_.width;
        const bool is_read = send.is_send(Function::Read), is_private = send.message.space == Space::Private;
        const double repeats = is_read && !is_private ? std::max(rows(base), rows(offset)) : layout_.rows;
        const double contiguous = repeats * count * vectors(type) * (is_read ? 0.5 : 1);
        if (send.is_send(Function::Atomic))
            return repeats * (offset.lanes.is_uniform() ? 8 : 3 * width);
        if (base.lanes.is_uniform() && offset.lanes.is_uniform())
            return is_private ? contiguous : repeats * count * 0.5;

        const bool is_exact = base.lanes.is_uniform() && offset.lanes.is_constant();
        const int64_t step = offset.lanes.step && base.lanes.step
                                 ? std::abs(int64_t(*offset.lanes.step) + *base.lanes.step)
                                 : INT32_MAX;
        const double testing = is_exact ? 0 : repeats * (2 + vectors(Type::D));
        if (step <= bytes(type) && !is_private)
            return contiguous + testing;
        if (count * bytes(type) <= 4 && step == count * bytes(type))
            return repeats * vectors(Type::D) * (1 + 0.5 * count) + testing;
        const double block = 16.0 / bytes(type);
        if (count >= block && width >= block)
            return repeats * count * (0.4 * width / block + 0.7 * std::log2(block) * vectors(type));
        if (step <= 4 * bytes(type) && (is_read || step == count * bytes(type)) && !is_private)
            return 3 * contiguous + testing;
        if (offset.rows == Stride::constant(int32_t(bytes(type))) && layout_.rows >= block &&
            width >= block && count == 1)
            return repeats * (0.8 * width / block + vectors(type));
        // Far-apart lanes each need a cache line, and many of them compete for one set.
        const double conflicts = offset.lanes.is_linear() && step >= 64 ? 0.01 * layout_.lanes() : 0;
        const double elements = machine_.has_fast_gathers ? 0.6 * std::ceil(count * bytes(type) / 8) : count;
        return repeats * width * (elements * (is_read ? 1.1 : 1.6) + conflicts);
    }

    double lines_read(const Instruction &read) const
    {
        const Shape offset = shapes_.of(read.src[eu::offset_source]);
        const double step = std::min(64.0, std::abs(double(offset.lanes.step.value_or(64))));
        return rows(offset) * std::max(1.0, layout_.width * step / 64);
    }

    double packed_access_cycles(const Instruction &send) const
    {
        const double span = component_count(send) * bytes(data_type(send));
        const Stride stride = shapes_.of(send.src[eu::offset_source]).lanes;
        const double whole = std::ceil(layout_.width * span / machine_.vector_bytes);
        const double pieces =
            stride == Stride::constant(int32_t(span)) || stride.is_uniform()
                ? whole
                : std::max(whole, (std::has_single_bit(unsigned(span)) ? 1.5 : 5) * layout_.width);
        return pieces * (send.is_send(Function::Read) ? 0.5 : 1);
    }

    // At each instruction of a loop, the vectors that are alive of those that the loop itself computes.
    void count_live_vectors(Position loop)
    {
        const Range body = structure_.body(loop);
        std::vector<double> changes(body.end - body.begin + 1);
        for (Position at = body.begin; at < body.end; at++)
            for (const Operand &result : code_[at].dst) {
                const Range reads = structure_.reads(result.reg());
                if ((shapes_.of(result).lanes.is_linear() && !layout_.packs) || structure_.loop(at) != loop ||
                    reads.end <= at)
                    continue;
                const double size = footprint_.of(result, result.type);
                const bool leaves = reads.end > body.end;
                changes[leaves ? 0 : at - body.begin] += size;
                changes[std::min(reads.end - 1, body.end) - body.begin] -= size;
            }
        double live = loop != top_level && shapes_.diverges(loop) ? mask_vectors() : 0;
        for (Position at = body.begin; at < body.end; at++)
            live_vectors_[at] = std::max(1.0, live += changes[at - body.begin]);
    }

    const Program &program_;
    const std::vector<Instruction> &code_;
    const Structure &structure_;
    const Layout &layout_;
    const Machine &machine_;
    const Shapes shapes_;
    const Footprint footprint_;
    std::vector<Path> paths_;
    std::vector<double> live_vectors_, last_touched_;
    std::vector<bool> is_invariant_;
    double vector_clock_ = 0; // counts the vectors computed so far
    Cost cost_;
};

} // namespace

Cost estimate_cost(const Program &program, const Structure &structure, const Layout &layout,
                   const Machine &machine)
{
    return Model(program, structure, layout, machine).run();
}

} // namespace gensw::passes
