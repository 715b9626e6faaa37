// A kernel on the CPU's vector lanes: its variants, and the choice among them.
#pragma once

#include "runtime/dispatch.hpp"

#include <mutex>

namespace gensw::runtime {

class CpuKernel {
public:
    // `content` names the program in the disk cache.
    CpuKernel(eu::Program imported, const Digest &content);

    void launch(const eu::Launch &launch, const trace::Launch &markers);

private:
    struct Entry {
        VariantKey key;
        std::shared_ptr<const Variant> variant;
    };

    // Both need the lock.
    void set_key(const eu::Launch &launch, double items);
    std::shared_ptr<const Variant> find_or_compile(const trace::Launch &markers);

    eu::Program program_;
    Digest content_;
    Workload workload_;
    bool is_flat_, cooperates_, has_barriers_;
    double estimated_cycles_per_item_ = 0;

    std::mutex mutex_;
    VariantKey key_;             // kept for its memory
    std::vector<Entry> entries_; // the most recently used first
    double quick_seconds_ = 0;
    bool assumptions_fail_ = false;
};

} // namespace gensw::runtime
