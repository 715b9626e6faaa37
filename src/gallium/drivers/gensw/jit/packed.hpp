// The vectors of a layout with packs. Every register is still defined on its own as well, and LLVM drops
// whichever form nothing uses.
#pragma once

#include "jit/registers.hpp"
#include "passes/packs.hpp"

namespace gensw::jit {

class PackedValues {
public:
    PackedValues(Emitter &emitter, const passes::Packs &packs, Registers &registers, unsigned width)
        : packs(packs), ir_(emitter), registers_(registers), width_(width)
    {
    }

    const passes::Packs &packs;

    // A tuple as one vector, computed here from the packs that it comes from. `reread` may offer a leaf.
    using Reread = llvm::function_ref<Value *(const passes::Tuple &)>;
    Value *get(const passes::Tuple &tuple, Reread reread = {});
    // Defines a register as one of the components that a vector has for each work-item.
    void define(const Operand &result, Value *vector, unsigned component);
    // Carries out a mov to or from a packed variable, and says whether it was one. With a mask, a variable
    // keeps its other lanes.
    bool move(Position at, Value *mask);
    // Forgets what was computed, which the code that follows may not see.
    void leave_block() { computed_.clear(); }

private:
    struct Component {
        Value *vector = nullptr;
        unsigned index = 0;
    };

    Value *assemble(const passes::Tuple &tuple);
    Value *as_vector(const Operand &scalar);
    Value *storage(const passes::Tuple &variables);

    Emitter &ir_;
    Registers &registers_;
    unsigned width_;
    llvm::DenseMap<eu::Register, Component> components_;
    std::map<passes::Tuple, Value *, passes::TupleOrder> computed_;
    std::map<const passes::Tuple *, Value *> variables_;
};

} // namespace gensw::jit
