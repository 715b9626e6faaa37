#include "sim/tune/tune.hpp"

#include "sim/timing/timing.hpp"
#include "sim/tune/replay.hpp"

#include "passes/segments.hpp"
#include "util/error.hpp"

#include <algorithm>
#include <chrono>

namespace gensw::sim {
namespace {

constexpr uint32_t least_items = 8, most_items = 1024;
constexpr size_t most_candidates = 24;
constexpr uint64_t sample_budget = 200'000;
constexpr unsigned cpu_rounds = 5;
// Another configuration may execute this many times the original's instructions before it counts as endless.
constexpr uint64_t patience = 128;

uint32_t items(const eu::Size3 &size)
{
    return size[0] * size[1] * size[2];
}

class BoundsGuard : public Observer {
    bool permit(const Access &access) override
    {
        if (!access.in_bounds && access.bytes)
            throw Error("it accesses memory out of bounds");
        return true;
    }
};

bool writes_only_to_buffers(const Grid &grid)
{
    return std::ranges::none_of(grid.program.code, [&](const Instruction &send) {
        return send.message.space == eu::Space::Global && !send.is_send(eu::Function::Read) &&
               grid.buffer_of(send.message) == no_buffer;
    });
}

class Tuner {
public:
    Tuner(Variants &variants, const eu::Launch &launch, const Model *model,
          const std::function<void(const eu::Launch &)> &run_on_cpu)
        : variants_(variants), launch_(launch), model_(model), run_on_cpu_(run_on_cpu), replay_(launch),
          is_safe_(passes::is_flat(variants.source()) &&
                   writes_only_to_buffers(Grid(variants.program_for(launch, 0, model), launch)))
    {
    }

    std::vector<Configuration> run()
    {
        const unsigned own_width = model_ ? variants_.program_for(launch_, 0, model_).width : 0;
        std::vector<Configuration> tried{
            {.local_size = launch_.group_size, .simd_width = own_width, .is_original = true}};
        if (!attempt(tried[0]))
            return tried;

        std::vector<eu::Size3> sizes;
        if (!variants_.source().required_group_size[0])
            sizes = candidate_local_sizes(global_size(launch_));
        if (!std::ranges::count(sizes, launch_.group_size))
            sizes.push_back(launch_.group_size);
        for (const eu::Size3 &size : sizes)
            for (const unsigned width :
                 model_ ? std::vector(std::begin(simd_widths), std::end(simd_widths)) : std::vector{0u}) {
                Configuration configuration{size, width};
                if ((size == launch_.group_size && width == own_width) || !is_worth_trying(configuration))
                    continue;
                const bool is_kept = attempt(configuration);
                tried.push_back(std::move(configuration));
                if (!is_kept && size != launch_.group_size)
                    break;
            }
        return tried;
    }

private:
    bool is_worth_trying(const Configuration &configuration) const
    {
        const uint32_t count = items(configuration.local_size), width = configuration.simd_width;
        const bool is_half_empty = width > least_items && count <= width / 2;
        return !model_ ||
               (!is_half_empty && (!passes::cooperates(variants_.source()) ||
                                   (count + width - 1) / width <= model_->threads_per_whole_group()));
    }

    bool attempt(Configuration &configuration)
    try {
        report(LaunchBegun{variants_.source().name});
        verify(configuration);
        model_ ? time_on_model(configuration) : time_on_cpu(configuration);
        return true;
    } catch (const Error &error) {
        configuration.dropped_because = error.what();
        return false;
    }

    // A kernel that knows its group may go anywhere with another one, so it runs under guard on the machine.
    void verify(const Configuration &configuration)
    {
        const eu::Launch &launch = replay_.reset(configuration.local_size);
        if (is_safe_) {
            run_on_cpu_(launch);
        } else {
            BoundsGuard guard;
            const Grid grid(variants_.program_for(launch, configuration.simd_width, model_), launch);
            const uint64_t instructions = sim::run(grid, guard, instruction_limit_);
            if (configuration.is_original)
                instruction_limit_ = patience * (instructions + sample_budget);
        }
        if (configuration.is_original)
            expected_ = replay_.digest();
        else if (replay_.digest() != expected_)
            throw Error("it changes the result");
    }

    void time_on_model(Configuration &configuration)
    {
        const eu::Launch &launch = replay_.reset(configuration.local_size);
        const Grid grid(variants_.program_for(launch, configuration.simd_width, model_), launch);
        const Counters counters = time_launch(grid, *model_, sample_budget).profile.counters;
        configuration.time_ms = model_->milliseconds(counters.cycles);
        configuration.occupancy = counters.thread_slot_busy / counters.cycles;
    }

    // The shortest of some rounds, which leaves out compiling and most of the noise.
    void time_on_cpu(Configuration &configuration)
    {
        using Clock = std::chrono::steady_clock;
        Clock::duration best = Clock::duration::max();
        for (unsigned round = 0; round < cpu_rounds; ++round) {
            const eu::Launch &launch = replay_.reset(configuration.local_size);
            const Clock::time_point start = Clock::now();
            run_on_cpu_(launch);
            best = std::min(best, Clock::now() - start);
        }
        configuration.time_ms = std::chrono::duration<double, std::milli>(best).count();
    }

    Variants &variants_;
    const eu::Launch &launch_;
    const Model *model_;
    const std::function<void(const eu::Launch &)> &run_on_cpu_;
    Replay replay_;
    bool is_safe_; // to run with any local size
    uint64_t expected_ = 0;
    uint64_t instruction_limit_ = UINT64_MAX;
};

} // namespace

std::vector<eu::Size3> candidate_local_sizes(const eu::Size3 &global)
{
    std::vector<eu::Size3> sizes;
    for (uint32_t z = 1; z <= most_items; ++z)
        for (uint32_t y = 1; y * z <= most_items; ++y)
            for (uint32_t x = 1; x * y * z <= most_items; ++x)
                if (global[0] % x == 0 && global[1] % y == 0 && global[2] % z == 0 &&
                    x * y * z >= least_items)
                    sizes.push_back({x, y, z});

    // While there are too many, drops those that leave lanes empty, odd ones, and those with short rows.
    const auto prefer = [&](auto is_good) {
        if (sizes.size() > most_candidates &&
            std::ranges::count_if(sizes, is_good) >= ptrdiff_t(most_candidates / 3))
            std::erase_if(sizes, std::not_fn(is_good));
    };
    prefer([](const eu::Size3 &size) { return items(size) % 16 == 0; });
    prefer([](const eu::Size3 &size) { return std::has_single_bit(items(size)); });
    prefer([](const eu::Size3 &size) { return size[0] >= 8; });

    std::ranges::stable_sort(sizes, {}, items);
    std::vector<eu::Size3> spread;
    for (size_t i = 0, count = std::min(sizes.size(), most_candidates); i < count; ++i)
        spread.push_back(sizes[i * sizes.size() / count]);
    return spread;
}

Tuning tune(Variants &variants, const eu::Launch &launch, const Model *model,
            const std::function<void(const eu::Launch &)> &run_on_cpu)
{
    Tuning tuning{variants.source().name, global_size(launch),
                  Tuner(variants, launch, model, run_on_cpu).run()};
    std::ranges::stable_sort(tuning.configurations, {}, [](const Configuration &configuration) {
        return std::pair(!configuration.dropped_because.empty(), configuration.time_ms);
    });
    return tuning;
}

} // namespace gensw::sim
