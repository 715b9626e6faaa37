#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace gensw::sim {

struct GroupRange {
    uint64_t first = 0, count = 0;
};

// The order in which a launch's groups are timed, and where to stop. A sample consists of runs of neighbours,
// which share cache lines as they would in the whole launch. The runs come in bit-reversed order, so they are
// spread evenly over the grid whenever the budget runs out.
class GroupSample {
public:
    // The budget is in instructions; with 0 every group is timed, in order.
    GroupSample(uint64_t groups, uint64_t groups_per_run, uint64_t budget);

    std::optional<uint64_t> next(uint64_t instructions_so_far);

    uint64_t taken() const { return taken_; }
    std::vector<GroupRange> left_out() const;

private:
    bool begin_run(uint64_t instructions_so_far);

    uint64_t groups_, groups_per_run_, runs_, budget_;
    uint64_t counter_ = 0, taken_ = 0;
    std::vector<GroupRange> begun_;
    GroupRange rest_of_run_;
};

} // namespace gensw::sim
