// A tile's registers as LLVM values. Each takes as little as its shape allows: one row if the rows agree, and
// in a row one scalar for a constant stride, two for a linear one, else a vector.
#pragma once

#include "jit/emitter.hpp"

#include <llvm/ADT/DenseMap.h>

namespace gensw::jit {

// The uniform registers that outlive a segment, each in a variable of the whole group.
using GroupRegisters = llvm::DenseMap<eu::Register, Value *>;

class Registers {
public:
    Registers(Emitter &emitter, const passes::Shapes &shapes, const passes::Layout &layout,
              GroupRegisters &group, const std::vector<bool> &holds_floats)
        : ir_(emitter), shapes_(shapes), layout_(layout), group_(group), holds_floats_(holds_floats)
    {
    }

    unsigned row_count(const Operand &operand) const
    {
        return shapes_.of(operand).rows.is_uniform() ? 1 : layout_.rows;
    }

    // One lane of an operand whose lanes are linear.
    Value *lane(const Operand &operand, unsigned row, unsigned index = 0);
    // All lanes of any operand.
    Value *vector(const Operand &operand, unsigned row);

    // Asks for the parts that the shape of `result` needs: make(row, lane) for a scalar, or make(row,
    // nullopt) for a vector. With `masks`, one a row, a variable keeps its other lanes.
    using Maker = llvm::function_ref<Value *(unsigned row, std::optional<unsigned> lane)>;
    void define(const Operand &result, Maker make, llvm::ArrayRef<Value *> masks = {});

    Type stored_type(const Operand &variable) const;

    // Drops what a variable holds, so that it does not stay alive round a loop.
    void forget(const Operand &variable);

private:
    Value *part(const Operand &operand, unsigned row, unsigned index);
    Values &storage(const Operand &variable);
    unsigned parts_per_row(const Operand &operand) const
    {
        return shapes_.of(operand).lanes.kind == passes::Stride::Kind::Linear ? 2 : 1;
    }

    Emitter &ir_;
    const passes::Shapes &shapes_;
    const passes::Layout &layout_;
    GroupRegisters &group_;
    const std::vector<bool> &holds_floats_;
    llvm::DenseMap<eu::Register, Values> parts_; // a variable's are allocas
};

// TGSI moves floats as integers. Variables that carry them keep LLVM's float types, and so their registers.
std::vector<bool> find_float_registers(const eu::Program &program);

} // namespace gensw::jit
