// A kernel compiled for one kind of launch.
#pragma once

#include "jit/jit.hpp"
#include "util/cache.hpp"

namespace gensw::runtime {

enum class Effort : uint32_t {
    Quick,    // for little work, where compiling is most of the time
    Full,     // the best layout, with assumptions
    Cautious, // the same without assumptions, after too many of them have failed
};

struct VariantKey {
    passes::Specialisation facts;
    eu::Size3 extent{}; // the room for a tile along each axis
    Effort effort = Effort::Quick;

    bool operator==(const VariantKey &) const = default;
};

// What dispatch needs to know of a variant. It is cached as bytes.
struct Plan {
    passes::Layout layout;
    uint32_t is_flat = false;
    uint64_t local_offset = 0; // in a thread's scratch memory
    double cycles_per_item = 0;
};

// The EU code that the JIT gets for a key.
struct Lowered {
    eu::Program program;
    passes::Specialisation facts;
    Plan plan;

    Lowered(const eu::Program &prepared, const VariantKey &key);
    jit::Source source() const { return {program, facts, plan.layout, jit::host_target()}; }
};

class Variant {
public:
    // Compiles, unless the disk cache has the result. `content` names the program.
    Variant(const eu::Program &prepared, const Digest &content, const VariantKey &key);

    Plan plan;
    std::unique_ptr<jit::Code> code;
};

} // namespace gensw::runtime
