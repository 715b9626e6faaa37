#include "sim/timing/dispatcher.hpp"

#include "util/error.hpp"

#include <algorithm>

namespace gensw::sim {
namespace {

bool uses_slm(const Program &program)
{
    return std::ranges::any_of(
        program.code, [](const Instruction &send) { return send.message.space == eu::Space::Local; });
}

} // namespace

unsigned narrowest_width(const Model &model, uint32_t items)
{
    const unsigned threads = model.threads_per_whole_group();
    const unsigned width = std::max(std::bit_ceil((items + threads - 1) / threads), 8u);
    if (width > max_width)
        throw Error("a group of {} work-items does not fit the {} threads that model {} gives it", items,
                    threads, model.name);
    return width;
}

Dispatcher::Dispatcher(const Grid &grid, const Model &model, Observer &observer,
                       std::vector<ExecutionUnit> &eus, uint64_t budget)
    : grid_(grid), model_(model), observer_(observer), eus_(eus),
      slm_bytes_(uses_slm(grid.program) ? grid.local_bytes() : 0),
      sample_(total_groups(grid.launch), std::max(model.threads() / grid.threads_per_group(), 1u), budget),
      groups_on_subslice_(model.subslices)
{
    if (must_stay_together() && !groups_per_subslice())
        throw Error("a group of {} threads with {} bytes of local memory does not fit a subslice of model {}",
                    grid.threads_per_group(), grid.local_bytes(), model.name);
}

unsigned Dispatcher::groups_per_subslice() const
{
    unsigned groups = model_.threads_per_subslice() / grid_.threads_per_group();
    if (grid_.program.has_barrier)
        groups = std::min(groups, model_.barriers_per_subslice);
    if (slm_bytes_)
        groups = std::min(groups, model_.slm_kb / std::max((slm_bytes_ + 1023) / 1024, model_.slm_least_kb));
    return groups;
}

unsigned Dispatcher::resident_threads() const
{
    return must_stay_together() ? model_.subslices * groups_per_subslice() * grid_.threads_per_group()
                                : model_.threads();
}

std::span<ExecutionUnit> Dispatcher::eus_of(unsigned subslice)
{
    return std::span(eus_).subspan(size_t(subslice) * model_.eus_per_subslice, model_.eus_per_subslice);
}

// The emptiest one.
std::optional<unsigned> Dispatcher::subslice_with_room(unsigned threads)
{
    std::optional<unsigned> best;
    for (unsigned subslice = 0; subslice < model_.subslices; ++subslice) {
        if (must_stay_together() && groups_on_subslice_[subslice] == groups_per_subslice())
            continue;
        unsigned room = 0;
        for (const ExecutionUnit &eu : eus_of(subslice))
            room += eu.free_slots;
        if (room >= threads) {
            best = subslice;
            threads = room + 1;
        }
    }
    return best;
}

void Dispatcher::fill(Cycles time, uint64_t instructions_so_far)
{
    const unsigned threads = grid_.threads_per_group(), at_once = must_stay_together() ? threads : 1;
    while (const std::optional<unsigned> subslice = subslice_with_room(at_once)) {
        if (groups_.empty() || !groups_.back().unstarted) {
            const std::optional<uint64_t> index = sample_.next(instructions_so_far);
            if (!index)
                return;
            groups_.push_back({.subslice = *subslice, .unstarted = threads, .unfinished = threads});
            grid_.begin_group(groups_.back().group, *index);
            ++groups_on_subslice_[*subslice];
        }
        for (unsigned i = 0; i < at_once; ++i)
            start_thread(groups_.back(), *subslice, time);
    }
}

void Dispatcher::start_thread(ResidentGroup &resident, unsigned subslice, Cycles time)
{
    ExecutionUnit &eu = *std::ranges::max_element(eus_of(subslice), {}, &ExecutionUnit::free_slots);
    Slot &slot = *std::ranges::find(eu.slots, Slot::State::Free, &Slot::state);
    if (!slot.thread)
        slot.thread = std::make_unique<Thread>(grid_, observer_);
    slot.thread->start(resident.group, grid_.threads_per_group() - resident.unstarted--);
    slot.group = &resident;
    slot.items = std::popcount(slot.thread->active_lanes());
    slot.state = Slot::State::Starting;
    slot.ready_at = free_at_ = std::max(free_at_, time) + model_.dispatch_cycles;
    --eu.free_slots;
    eu.choose();
}

void Dispatcher::release(Slot &slot)
{
    slot.state = Slot::State::Free;
    slot.ready_at = never;
    ++eus_[slot.number / model_.threads_per_eu].free_slots;
    if (slot.group->unfinished == 0) {
        --groups_on_subslice_[slot.group->subslice];
        groups_.erase(
            std::ranges::find_if(groups_, [&](const ResidentGroup &other) { return &other == slot.group; }));
    }
}

} // namespace gensw::sim
