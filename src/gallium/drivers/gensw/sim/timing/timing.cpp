#include "sim/timing/timing.hpp"

#include "sim/timing/dispatcher.hpp"
#include "sim/timing/memory_system.hpp"

namespace gensw::sim {
namespace {

// EUs meet only in the memory system, so each may run this far ahead of the slowest.
constexpr Cycles quantum = 16;
// Against the budget, since a message takes that much longer to simulate.
constexpr uint64_t message_weight = 8;
constexpr size_t max_thread_spans = 20000;

// Keeps a bounded history of the EUs by halving its resolution whenever it is full.
class TimelineRecorder {
public:
    explicit TimelineRecorder(const std::vector<ExecutionUnit> &eus) : eus_(eus), totals_{Totals(eus.size())}
    {
    }

    void advance_to(Cycles time)
    {
        while (step_ * totals_.size() <= time) {
            const Cycles at = step_ * totals_.size();
            Totals &totals = totals_.emplace_back();
            for (const ExecutionUnit &eu : eus_)
                totals.push_back({eu.active_until(at), eu.loaded_until(at)});
            if (totals_.size() > max_steps)
                halve();
        }
    }

    void finish(Cycles end, LaunchProfile &profile)
    {
        advance_to(end);
        advance_to(step_ * totals_.size());
        profile.timeline_step_cycles = step_;
        profile.timeline.resize(eus_.size());
        for (size_t eu = 0; eu < eus_.size(); ++eu)
            for (size_t i = 1; i < totals_.size(); ++i) {
                const Total &from = totals_[i - 1][eu], &to = totals_[i][eu];
                const double loaded = std::clamp((to.loaded - from.loaded) / step_, 0.0, 1.0);
                profile.timeline[eu].loaded.push_back(float(loaded));
                profile.timeline[eu].active.push_back(
                    float(std::clamp((to.active - from.active) / step_, 0.0, loaded)));
            }
    }

private:
    struct Total {
        Cycles active = 0, loaded = 0;
    };
    using Totals = std::vector<Total>;
    static constexpr size_t max_steps = 160;

    void halve()
    {
        for (size_t i = 1; 2 * i < totals_.size(); ++i)
            totals_[i] = std::move(totals_[2 * i]);
        totals_.resize((totals_.size() + 1) / 2);
        step_ *= 2;
    }

    const std::vector<ExecutionUnit> &eus_;
    std::vector<Totals> totals_; // at each multiple of the step
    Cycles step_ = 4 * quantum;
};

std::vector<ExecutionUnit> make_eus(const Model &model)
{
    std::vector<ExecutionUnit> eus;
    for (unsigned number = 0; number < model.eus(); ++number)
        eus.emplace_back(model, number);
    return eus;
}

class Engine {
public:
    Engine(const Grid &grid, const Model &model, uint64_t budget)
        : grid_(grid), model_(model), eus_(make_eus(model)), memory_(grid, model, counters_),
          dispatcher_(grid, model, memory_, eus_, budget), timeline_(eus_)
    {
        for (const Instruction &instruction : grid.program.code)
            costs_.push_back(cost_of(instruction, model));
        timing_.profile.instructions.resize(costs_.size());
    }

    Timing run() &&
    {
        dispatcher_.fill(0, 0);
        for (Cycles now; (now = next_event()) != never;) {
            timeline_.advance_to(now);
            for (ExecutionUnit &eu : eus_)
                while (eu.next_event() <= now + quantum)
                    advance(eu);
        }
        timeline_.finish(counters_.cycles, timing_.profile);
        count_totals();
        describe_launch();
        return std::move(timing_);
    }

private:
    Cycles next_event() const
    {
        return std::ranges::min_element(eus_, {}, &ExecutionUnit::next_event)->next_event();
    }

    void advance(ExecutionUnit &eu)
    {
        Slot &slot = eu.chosen();
        const Cycles time = eu.next_event();
        if (slot.state == Slot::State::Running) {
            execute(eu, slot, time);
        } else if (slot.state == Slot::State::Starting) {
            eu.load_thread();
            slot.started_at = slot.issued_until = time;
            slot.await_next(costs_);
        } else {
            eu.unload_thread();
            end_thread(slot, time);
        }
        eu.choose();
    }

    void execute(ExecutionUnit &eu, Slot &slot, Cycles time)
    {
        Thread &thread = *slot.thread;
        const Instruction &instruction = thread.next();
        const Cost &cost = costs_[thread.position()];
        InstructionProfile &counts = timing_.profile.instructions[thread.position()];
        counts.executions += 1;
        counts.active_lanes += std::popcount(thread.active_lanes());
        counts.wait_cycles += time - slot.issued_until;
        counters_.started_lane_slots += cost.pipe == Pipe::None ? 0 : slot.items;
        instructions_ += instruction.op == Opcode::Send ? message_weight : 1;

        eu.issue(cost);
        thread.step();
        if (instruction.is_send(eu::Function::Barrier))
            return wait_at_barrier(slot, counts);
        Cycles done = time + cost.latency;
        if (instruction.op == Opcode::Send) {
            done = memory_.complete(instruction, slot.number, slot.issued_until);
            slot.answered_at = std::max(slot.answered_at, done);
        }
        slot.note_result(instruction, done);
        slot.await_next(costs_);
    }

    void wait_at_barrier(Slot &slot, InstructionProfile &counts)
    {
        slot.state = Slot::State::AtBarrier;
        slot.ready_at = never;
        slot.group->at_barrier.push_back(&slot);
        slot.group->barrier_wait = &counts.wait_cycles;
        open_barrier_if_full(*slot.group, slot.issued_until);
    }

    void open_barrier_if_full(ResidentGroup &group, Cycles time)
    {
        if (group.at_barrier.size() < group.unfinished)
            return;
        for (const Slot *slot : group.at_barrier)
            time = std::max(time, slot->issued_until);
        for (Slot *slot : group.at_barrier) {
            const Cycles wait = time + model_.barrier_latency - slot->issued_until;
            *group.barrier_wait += wait;
            counters_.barrier_wait_busy += wait / model_.threads();
            slot->issued_until += wait;
            slot->await_next(costs_);
            eus_[slot->number / model_.threads_per_eu].choose();
        }
        group.at_barrier.clear();
    }

    void end_thread(Slot &slot, Cycles time)
    {
        counters_.threads += 1;
        counters_.thread_slot_busy += (time - slot.started_at) / model_.threads();
        counters_.cycles = std::max(counters_.cycles, time);
        if (timing_.first_threads.size() < max_thread_spans)
            timing_.first_threads.push_back({slot.number, slot.started_at, time});
        --slot.group->unfinished;
        open_barrier_if_full(*slot.group, time);
        dispatcher_.release(slot);
        dispatcher_.fill(time, instructions_);
    }

    void count_totals()
    {
        memory_.count_totals();
        for (const ExecutionUnit &eu : eus_) {
            counters_.eu_active_busy += eu.active_until(counters_.cycles) / model_.eus();
            counters_.eu_loaded_busy += eu.loaded_until(counters_.cycles) / model_.eus();
        }
        for (size_t at = 0; at < costs_.size(); ++at) {
            InstructionProfile &counts = timing_.profile.instructions[at];
            const Pipe pipe = costs_[at].pipe;
            if (pipe == Pipe::None)
                continue;
            counts.busy_cycles = counts.executions * costs_[at].busy;
            const Cycles per_eu = counts.busy_cycles / model_.eus();
            counters_.fpu_busy += pipe <= Pipe::Math ? per_eu / model_.fpus : 0;
            counters_.integer_busy += pipe == Pipe::Integer ? per_eu / model_.integer_fpus : 0;
            counters_.math_busy += pipe == Pipe::Math ? per_eu : 0;
            counters_.instructions += counts.executions;
            counters_.active_lane_slots += counts.active_lanes;
            counters_.flops += costs_[at].flops *
                               (grid_.program.code[at].lanes == 1 ? counts.executions : counts.active_lanes);
        }
        counters_.lane_slots = counters_.instructions * grid_.program.width;
    }

    void describe_launch()
    {
        const Program &program = grid_.program;
        LaunchProfile &profile = timing_.profile;
        profile.kernel = program.name;
        profile.global_size = global_size(grid_.launch);
        profile.local_size = grid_.launch.group_size;
        profile.simd_width = program.width;
        profile.width_reason = program.width_reason;
        profile.registers = program.registers_used;
        profile.spills = program.spilled_values;
        profile.slm_bytes = grid_.local_bytes();
        profile.resident_threads = dispatcher_.resident_threads();
        profile.groups = total_groups(grid_.launch);
        profile.timed_groups = dispatcher_.sample().taken();
        timing_.left_out = dispatcher_.sample().left_out();

        const double scale = double(profile.groups) / double(profile.timed_groups);
        profile.counters.add(counters_, scale);
        profile.counters.cycles += model_.launch_us * model_.clock_mhz;
        for (InstructionProfile &counts : profile.instructions)
            for (double *count :
                 {&counts.executions, &counts.active_lanes, &counts.busy_cycles, &counts.wait_cycles})
                *count *= scale;
    }

    const Grid &grid_;
    const Model &model_;
    Counters counters_;
    std::vector<Cost> costs_;
    std::vector<ExecutionUnit> eus_;
    MemorySystem memory_;
    Dispatcher dispatcher_;
    TimelineRecorder timeline_;
    uint64_t instructions_ = 0;
    Timing timing_;
};

} // namespace

Timing time_launch(const Grid &grid, const Model &model, uint64_t budget)
{
    return Engine(grid, model, budget).run();
}

} // namespace gensw::sim
