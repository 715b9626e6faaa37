// Reads a kernel's counters as someone who knows the machine would.
#include "machine/profile.hpp"
#include "machine/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gensw::cli {
namespace {

// A unit that is busy for this share of the time holds the others up.
constexpr double saturated = 0.6;
// A cost below this share of the time is not worth a hint.
constexpr double noticeable = 0.15;

class Adviser {
public:
    Adviser(const KernelProfile &kernel, const sim::Model &model)
        : kernel_(kernel), launch_(kernel.longest), counters_(kernel.counters), model_(model)
    {
    }

    Advice run()
    {
        advice_.limit = limit();
        too_few_threads();
        group_limits();
        empty_lanes();
        divergence();
        narrow_accesses();
        strides();
        bank_conflicts();
        spills_and_private_memory();
        waiting();
        return std::move(advice_);
    }

private:
    double share(double busy) const { return busy / counters_.cycles; }
    double launch_share() const
    {
        return share(model_.launch_us * model_.clock_mhz * double(kernel_.launches));
    }
    bool memory_matters() const
    {
        return share(std::max(counters_.port_busy, counters_.beyond_l3_busy)) > noticeable;
    }

    template <class... Args>
    void hint(fmt::format_string<Args...> format, Args &&...args)
    {
        advice_.hints.push_back(fmt::format(format, std::forward<Args>(args)...));
    }

    std::string limit() const
    {
        const std::pair<double, const char *> units[] = {
            {counters_.fpu_busy, "arithmetic: the FPUs are"},
            {counters_.integer_busy, "integer arithmetic: the FPUs that take it are"},
            {counters_.math_busy, "division and math functions: their pipe is"},
            {counters_.port_busy, "memory messages: the data ports are"},
            {counters_.beyond_l3_busy, "memory bandwidth: the path behind L3 is"},
            {counters_.sampler_busy, "image reads: the samplers are"},
            {counters_.atomic_busy, "atomics: one bank of L3 is"},
        };
        const auto &[busy, unit] = std::ranges::max(units, {}, &std::pair<double, const char *>::first);
        if (share(busy) >= saturated)
            return fmt::format("Limited by {} busy {} of the time.", unit,
                               format_share(std::min(share(busy), 1.0)));
        if (launch_share() >= 0.5)
            return fmt::format(
                "Limited by the cost of a launch, which is {} of its time. Give each launch more work.",
                format_share(launch_share()));
        if (share(counters_.thread_slot_busy) < 0.5)
            return fmt::format("Limited by occupancy: only {} of the thread slots are in use.",
                               format_share(share(counters_.thread_slot_busy)));
        return fmt::format("Limited by latency: no unit is busy more than {} of the time, and threads wait "
                           "for their results.",
                           format_share(share(busy)));
    }

    void too_few_threads()
    {
        if (launch_.counters.threads < model_.threads())
            hint("Too few work-items to fill the machine: {:.0f} threads for {} slots. At SIMD{} it takes {} "
                 "work-items to fill them once; launch several times as many.",
                 launch_.counters.threads, model_.threads(), launch_.simd_width,
                 model_.threads() * launch_.simd_width);
    }

    void group_limits()
    {
        if (launch_.resident_threads < 0.75 * model_.threads() &&
            launch_.counters.threads > launch_.resident_threads)
            hint("Only {} of the {} threads can be resident with groups of {} and {} bytes of local memory. "
                 "A subslice has {} threads, {} barriers and {} KB for its groups. Try 64 to 256 work-items "
                 "a group and less local memory.",
                 launch_.resident_threads, model_.threads(), format_size(launch_.local_size),
                 launch_.slm_bytes, model_.threads_per_subslice(), model_.barriers_per_subslice,
                 model_.slm_kb);
    }

    void empty_lanes()
    {
        if (counters_.started_lane_slots < 0.85 * counters_.lane_slots)
            hint("Groups of {} leave {} of the lanes without a work-item. Make the local size a multiple of "
                 "{}.",
                 format_size(launch_.local_size),
                 format_share(1 - counters_.started_lane_slots / counters_.lane_slots), launch_.simd_width);
    }

    void divergence()
    {
        if (counters_.active_lane_slots >= 0.75 * counters_.started_lane_slots)
            return;
        const auto idle_lanes = [&](const LineProfile &line) {
            return line.executions * launch_.simd_width - line.active_lanes;
        };
        const auto worst = std::ranges::max_element(kernel_.detail.lines, {}, idle_lanes);
        const bool is_known = worst != kernel_.detail.lines.end() && worst->location.line;
        hint("Divergence: branches switch off {} of the lanes{}. A thread takes as long as its busiest lane, "
             "so give neighbouring work-items the same path, or gather the busy ones in a list first.",
             format_share(1 - counters_.active_lane_slots / counters_.started_lane_slots),
             is_known ? ", most of all at " + worst->location.name() : "");
    }

    void narrow_accesses()
    {
        const double bytes = counters_.varying_used_bytes / std::max(counters_.varying_accesses, 1.0);
        if (counters_.varying_accesses > 0 && bytes < 8 && share(counters_.fpu_busy) < saturated)
            hint("Narrow loads and stores: a work-item moves {:.1f} bytes at a time. The data port does best "
                 "with 16 bytes, such as uchar16 or float4{}.",
                 bytes, bytes < 4 ? ", and is slowest with single chars and shorts" : "");
    }

    void strides()
    {
        // One line more than needed is only misalignment.
        if (counters_.varying_lines > 2.5 * counters_.varying_least_lines && memory_matters())
            hint("Strided access: messages touch {:.1f} times the cache lines that their data would fill. "
                 "Let neighbouring work-items use neighbouring addresses, or transpose through local memory.",
                 counters_.varying_lines / counters_.varying_least_lines);
    }

    void bank_conflicts()
    {
        if (counters_.slm_passes > 1.5 * counters_.slm_least_passes)
            hint("Bank conflicts make local memory {:.1f} times slower. It has {} banks of 4 bytes; avoid "
                 "strides that are even, for example by padding each row with one element.",
                 counters_.slm_passes / counters_.slm_least_passes, model_.slm_banks);
    }

    void spills_and_private_memory()
    {
        if (launch_.spills)
            hint("Register spills: {} values live in memory, and moving them takes {:.1f} MB. Keep fewer "
                 "values alive at once: unroll less, or use shorter vectors.",
                 launch_.spills, counters_.spill_bytes / 1e6);
        if (counters_.private_bytes > 0)
            hint("A private array lives in memory, and accessing it takes {:.1f} MB. Index it with constants "
                 "alone to keep it in registers.",
                 counters_.private_bytes / 1e6);
    }

    void waiting()
    {
        if (counters_.barrier_wait_busy > 2 * noticeable * counters_.thread_slot_busy)
            hint("Threads spend {} of their time at barriers. Do more work between barriers, or use smaller "
                 "groups.",
                 format_share(counters_.barrier_wait_busy / counters_.thread_slot_busy));
        if (share(counters_.atomic_busy) > 2 * noticeable)
            hint("Atomics on one cache line take turns. Combine values within the group in local memory "
                 "first.");
        if (share(counters_.integer_busy) > saturated && model_.integer_fpus < model_.fpus)
            hint("Only {} of the {} FPUs takes integers. Where floats are exact enough, they run on all.",
                 model_.integer_fpus, model_.fpus);
    }

    const KernelProfile &kernel_;
    const sim::LaunchProfile &launch_;
    const sim::Counters &counters_;
    const sim::Model &model_;
    Advice advice_;
};

} // namespace

Advice advise(const KernelProfile &kernel, const sim::Model &model)
{
    return Adviser(kernel, model).run();
}

} // namespace gensw::cli
