// The numbered binding points of one kind.
#pragma once

#include "pipe/resource.hpp"

#include <algorithm>
#include <span>
#include <vector>

namespace gensw::pipe {

// Keeps what is bound in the form that a launch wants, and its resources alive. It only ever grows, so
// binding allocates nothing once a slot has been used.
template <class Binding>
class Slots {
public:
    void bind(unsigned slot, const Binding &binding, pipe_resource *resource = nullptr)
    {
        if (slot >= bindings_.size()) {
            bindings_.resize(slot + 1);
            references_.resize(slot + 1);
        }
        bindings_[slot] = binding;
        references_[slot].reset(resource);
        count_ = std::max(count_, slot + 1);
    }

    void unbind(unsigned first, unsigned count = 1)
    {
        for (unsigned slot = first; slot < std::min(first + count, count_); slot++)
            bind(slot, {});
        if (first + count >= count_)
            count_ = std::min(count_, first);
    }

    // An empty slot in between holds a default Binding.
    std::span<const Binding> bound() const { return {bindings_.data(), count_}; }

private:
    std::vector<Binding> bindings_;
    std::vector<ResourceReference> references_;
    unsigned count_ = 0;
};

} // namespace gensw::pipe
