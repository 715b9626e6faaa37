#include "sim/timing/sample.hpp"

#include <algorithm>
#include <bit>

namespace gensw::sim {
namespace {

// With fewer, filling and draining the machine would weigh too much.
constexpr size_t least_runs = 3;

uint64_t reverse_bits(uint64_t value, unsigned bits)
{
    uint64_t reversed = 0;
    for (unsigned bit = 0; bit < bits; ++bit)
        reversed = reversed << 1 | (value >> bit & 1);
    return reversed;
}

} // namespace

GroupSample::GroupSample(uint64_t groups, uint64_t groups_per_run, uint64_t budget)
    : groups_(groups),
      groups_per_run_(budget && groups > least_runs * groups_per_run ? groups_per_run : groups),
      runs_((groups - 1) / groups_per_run_ + 1), budget_(budget)
{
}

bool GroupSample::begin_run(uint64_t instructions_so_far)
{
    if (begun_.size() == runs_ || (begun_.size() >= least_runs && instructions_so_far >= budget_))
        return false;
    uint64_t run = 0;
    do
        run = reverse_bits(counter_++, std::bit_width(runs_ - 1));
    while (run >= runs_);
    const uint64_t first = run * groups_per_run_;
    rest_of_run_ = {first, std::min(groups_per_run_, groups_ - first)};
    begun_.push_back(rest_of_run_);
    return true;
}

std::optional<uint64_t> GroupSample::next(uint64_t instructions_so_far)
{
    if (!rest_of_run_.count && !begin_run(instructions_so_far))
        return {};
    ++taken_;
    --rest_of_run_.count;
    return rest_of_run_.first++;
}

std::vector<GroupRange> GroupSample::left_out() const
{
    std::vector<GroupRange> timed = begun_, gaps;
    std::ranges::sort(timed, {}, &GroupRange::first);
    timed.push_back({groups_, 0});
    uint64_t from = 0;
    for (const GroupRange &run : timed) {
        if (run.first > from)
            gaps.push_back({from, run.first - from});
        from = run.first + run.count;
    }
    return gaps;
}

} // namespace gensw::sim
