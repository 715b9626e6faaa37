// One row's part of a read, write or atomic.
#pragma once

#include "jit/tile.hpp"

namespace gensw::jit {

inline constexpr int64_t cache_line_bytes = 64;

class Access {
public:
    Access(Tile &tile, const Instruction &send, unsigned row);

    Tile &tile;
    Emitter &ir;
    const eu::Message &message;
    const unsigned width;
    Value *mask;         // null if all lanes are on
    llvm::Type *element; // of one component
    unsigned count;      // of components

    // Bytes from each lane's address to the next, if that is known.
    std::optional<int64_t> step;
    bool stands_still = false; // in its loop

    int64_t size() const { return element->getScalarSizeInBits() / 8; }
    int64_t span() const { return size() * count; }
    llvm::Type *vector_type(unsigned lanes) const { return llvm::FixedVectorType::get(element, lanes); }
    // Whether the host masks a contiguous access of such components by itself.
    bool masks_natively() const
    {
        return ir.machine.has_mask_registers || (ir.machine.has_gathers && size() >= 4);
    }
    // Whether the lanes that are off may be read, and written back unchanged. One thread runs a whole group,
    // and its private and local memory have a margin, so that holds for a contiguous row with a lane that is
    // on.
    bool owns_all_lanes() const
    {
        return (message.space == Space::Private || message.space == Space::Local) && step == size() &&
               count == 1;
    }
    bool is_linear() const { return step || linear_step_; }

    Value *pointer(unsigned lane = 0) const;
    // Each lane's pointer plus `offset`, and less its own number of bytes if `back` is given.
    Value *pointers(int64_t offset, Value *back = nullptr) const;
    Value *low_address_words() const;
    // The first lane's pointer, or a harmless one if all lanes of the row are off.
    Value *guarded_pointer() const;

    Value *load(llvm::Type *type, Value *from, int64_t offset = 0) const;
    void store(Value *value, Value *to, int64_t offset = 0) const;
    // A whole row at once, past the caches if its buffer streams.
    void store_vector(Value *value, Value *to) const;
    bool buffer_is(passes::Specialisation::Use use) const;

    // Runs `emit` on a copy that knows the step, if a guess at it proves right, and else on this access.
    Values with_best_step(llvm::function_ref<Values(const Access &)> emit) const;
    // Runs `emit` on a copy without a mask if all lanes turn out to be on, and else `otherwise`.
    Values if_all_on(llvm::function_ref<Values(const Access &)> emit,
                     llvm::function_ref<Values()> otherwise) const;

    // Runs body(pointer, inputs) for each active lane in turn, and gathers its `result_count` results.
    using LaneBody = llvm::function_ref<Values(Value *pointer, const Values &inputs)>;
    Values for_each_lane(const Values &inputs, unsigned result_count, LaneBody body) const;

private:
    Value *offsets() const;
    Value *pointer_at(Value *offset) const;

    Operand base_, offset_;
    unsigned row_;
    Value *origin_ = nullptr;      // what the 32-bit offsets count from; null if they are whole addresses
    Value *first_ = nullptr;       // lane 0's pointer, where the lanes are linear
    Value *linear_step_ = nullptr; // where the step is only known at run time
    std::optional<int64_t> guess_;
};

// A vector for each component.
Values read_row(const Access &access);
void write_row(const Access &access, const Values &components);
// The same with one vector in memory order. Reading needs all lanes on.
Value *read_items(const Access &access);
void write_items(const Access &access, Value *items);
// Gives the old values, or null if they are not wanted.
Value *update_row(const Access &access, const Instruction &atomic, const Values &operands);

} // namespace gensw::jit
