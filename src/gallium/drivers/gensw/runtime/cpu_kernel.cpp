#include "runtime/cpu_kernel.hpp"

#include "passes/pipeline.hpp"
#include "passes/segments.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

namespace gensw::runtime {
namespace {

constexpr size_t most_variants = 32;
// A launch gets full effort if it looks this long, or once the quick variants have run for this long.
constexpr double worthwhile_cycles = 1e5, worthwhile_seconds = 2e-3;

} // namespace

CpuKernel::CpuKernel(eu::Program imported, const Digest &content)
    : program_(std::move(imported)), content_(content)
{
    const trace::Task task("prepare EU code");
    passes::prepare(program_);
    is_flat_ = passes::is_flat(program_);
    cooperates_ = passes::cooperates(program_);
    has_barriers_ = passes::has_barriers(program_);
    workload_.local_bytes = program_.local_bytes;
    const passes::Structure structure(program_);
    for (passes::Position at = 0; at < program_.code.size(); at++) {
        workload_.has_loops |= program_.code[at].op == eu::Opcode::Do;
        estimated_cycles_per_item_ += std::pow(16, std::min(structure.loop_depth(at), 3u)) / 16;
    }
}

void CpuKernel::set_key(const eu::Launch &launch, double items)
{
    const bool is_quick =
        items * estimated_cycles_per_item_ < worthwhile_cycles && quick_seconds_ < worthwhile_seconds;
    key_.effort = is_quick ? Effort::Quick : assumptions_fail_ ? Effort::Cautious : Effort::Full;
    key_.facts.set_pointers(launch);
    key_.facts.images.assign(launch);
    key_.facts.group_size = is_flat_ ? eu::Size3{} : launch.group_size;
    // Sizes fall into few classes, so that few variants serve them all.
    for (unsigned axis = 0; axis < 3 && !cooperates_; axis++) {
        const uint32_t range = launch.group_size[axis] * launch.group_count[axis];
        key_.extent[axis] = is_quick && range > 1
                                ? passes::Layout::max_width
                                : std::min(std::bit_floor(range), passes::Layout::max_width);
    }
}

std::shared_ptr<const Variant> CpuKernel::find_or_compile(const trace::Launch &markers)
{
    auto found = std::ranges::find(entries_, key_, &Entry::key);
    markers.note("cache_hit", found != entries_.end());
    if (found == entries_.end()) {
        Entry entry{key_, std::make_shared<Variant>(program_, content_, key_)};
        entries_.resize(std::min(entries_.size(), most_variants - 1));
        found = entries_.insert(entries_.end(), std::move(entry));
    }
    std::rotate(entries_.begin(), found, found + 1);
    return entries_[0].variant;
}

void CpuKernel::launch(const eu::Launch &launch, const trace::Launch &markers)
{
    double items = 1;
    for (unsigned axis = 0; axis < 3; axis++)
        items *= double(launch.group_size[axis]) * launch.group_count[axis];
    if (items == 0)
        return;

    std::unique_lock lock(mutex_);
    set_key(launch, items);
    const std::shared_ptr<const Variant> variant = find_or_compile(markers);
    const bool is_quick = key_.effort == Effort::Quick;
    lock.unlock();
    markers.note("simd_width", variant->plan.layout.width);

    const auto start = std::chrono::steady_clock::now();
    const uint64_t restarts = dispatch(*variant, workload_, launch, markers);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;

    lock.lock();
    quick_seconds_ += is_quick ? elapsed.count() : 0;
    assumptions_fail_ |= !has_barriers_ && double(restarts) * variant->plan.layout.lanes() > items / 2;
}

} // namespace gensw::runtime
