#include "jit/access.hpp"

namespace gensw::jit {
namespace {

Value *space_origin(Tile &tile, const Instruction &send, unsigned row)
{
    switch (send.message.space) {
    case Space::Local: return tile.place.local_memory;
    case Space::Private: return tile.place.private_memory;
    case Space::Input: return tile.ir.input();
    default:
        const Operand &base = send.src[eu::base_source];
        return tile.shapes.of(base).lanes.is_uniform()
                   ? tile.ir.CreateIntToPtr(tile.registers.lane(base, row), tile.ir.getPtrTy())
                   : nullptr;
    }
}

// Stepping from the first lane in 64 bits is exact as long as the steps stay within a buffer's slack.
bool is_short(const passes::Stride &stride, unsigned extent)
{
    return stride.is_constant() && std::abs(int64_t(*stride.step)) * extent < eu::displacement_limit;
}

} // namespace

Access::Access(Tile &tile, const Instruction &send, unsigned row)
    : tile(tile), ir(tile.ir), message(send.message), width(tile.layout.width), mask(tile.mask(row)),
      element(ir.type_of(passes::data_type(send))), count(passes::component_count(send)),
      base_(send.src[eu::base_source]), offset_(send.src[eu::offset_source]), row_(row)
{
    const passes::Shape shape = tile.shapes.of(offset_), base_shape = tile.shapes.of(base_);
    if (shape.lanes.step && base_shape.lanes.step)
        guess_ = int64_t(*shape.lanes.step) + *base_shape.lanes.step;
    Value *space = space_origin(tile, send, row);
    if (!space)
        return;
    origin_ = ir.advance(space, message.displacement);
    if (!shape.lanes.is_linear())
        return;

    const bool steps_by_rows = is_short(shape.rows, tile.layout.rows);
    Value *first_offset =
        ir.CreateBitCast(tile.registers.lane(offset_, steps_by_rows ? 0 : row), ir.getInt32Ty());
    first_ = ir.advance(ir.advance(space, ir.CreateSExt(first_offset, ir.getInt64Ty())),
                        message.displacement + (steps_by_rows ? int64_t(*shape.rows.step) * row : 0));
    if (is_short(shape.lanes, width))
        step = *shape.lanes.step;
    else
        linear_step_ = ir.CreateSExt(
            ir.CreateSub(tile.registers.lane(offset_, row, 1), tile.registers.lane(offset_, row)),
            ir.getInt64Ty());
}

Value *Access::offsets() const
{
    Value *offsets = ir.CreateBitCast(tile.registers.vector(offset_, row_), ir.type_of(Type::D, width));
    if (origin_)
        return offsets;
    Value *bases = ir.CreateBitCast(tile.registers.vector(base_, row_), ir.type_of(Type::UQ, width));
    return ir.CreateAdd(bases, ir.CreateSExt(offsets, bases->getType()));
}

Value *Access::pointer_at(Value *offset) const
{
    if (origin_)
        return ir.advance(origin_, offset);
    return ir.advance(ir.CreateIntToPtr(offset, offset->getType()->getWithNewType(ir.getPtrTy())),
                      message.displacement);
}

Value *Access::pointer(unsigned lane) const
{
    if (step)
        return ir.advance(first_, *step * lane);
    if (linear_step_)
        return ir.advance(first_, ir.CreateMul(linear_step_, ir.getInt64(lane)));
    return pointer_at(ir.CreateExtractElement(offsets(), lane));
}

// The constant goes to the scalar side, which leaves the base and 32-bit indices that a gather takes.
Value *Access::pointers(int64_t offset, Value *back) const
{
    Value *own = back ? ir.CreateSub(offsets(), ir.CreateZExt(back, offsets()->getType())) : offsets();
    return origin_ ? ir.advance(ir.advance(origin_, offset), own) : ir.advance(pointer_at(own), offset);
}

Value *Access::low_address_words() const
{
    Value *start = origin_ ? ir.CreatePtrToInt(origin_, ir.getInt32Ty()) : ir.int32(message.displacement);
    return ir.CreateAdd(ir.CreateTrunc(offsets(), ir.type_of(Type::UD, width)), ir.splat(start, width));
}

Value *Access::guarded_pointer() const
{
    const bool may_be_off = mask && tile.layout.rows > 1;
    return may_be_off ? ir.CreateSelect(ir.any(mask), pointer(), tile.place.staging) : pointer();
}

Value *Access::load(llvm::Type *type, Value *from, int64_t offset) const
{
    llvm::LoadInst *loaded = ir.CreateAlignedLoad(type, ir.advance(from, offset), llvm::Align(1));
    ir.describe(loaded, message);
    return loaded;
}

void Access::store(Value *value, Value *to, int64_t offset) const
{
    ir.describe(ir.CreateAlignedStore(value, ir.advance(to, offset), llvm::Align(1)), message);
}

bool Access::buffer_is(passes::Specialisation::Use use) const
{
    const auto &pointers = ir.source.facts.pointers;
    return message.space == Space::Global && message.binding < pointers.size() &&
           pointers[message.binding].use == use;
}

void Access::store_vector(Value *value, Value *to) const
{
    const uint64_t bytes = value->getType()->getPrimitiveSizeInBits() / 8,
                   alignment = std::min<uint64_t>(bytes, ir.machine.vector_bytes);
    // A streamed store that leaves part of a line open may send it to memory twice.
    if (!buffer_is(passes::Specialisation::Use::Streamed) || bytes < uint64_t(cache_line_bytes) ||
        !std::has_single_bit(bytes) || tile.layout.rows > 1)
        return store(value, to);
    const auto streaming = [&] {
        llvm::StoreInst *access = ir.CreateAlignedStore(value, to, llvm::Align(alignment));
        access->setMetadata(
            llvm::LLVMContext::MD_nontemporal,
            llvm::MDNode::get(ir.getContext(), llvm::ConstantAsMetadata::get(ir.getInt32(1))));
        ir.describe(access, message);
        return Values();
    };
    ir.choose(ir.CreateIsNull(ir.CreateAnd(ir.CreatePtrToInt(to, ir.getInt64Ty()), alignment - 1)), streaming,
              [&] {
                  store(value, to);
                  return Values();
              });
}

Values Access::with_best_step(llvm::function_ref<Values(const Access &)> emit) const
{
    if (step || !guess_ || (*guess_ != 0 && std::abs(*guess_) != size() && *guess_ != span()))
        return emit(*this);
    Value *all = offsets(), *first = ir.CreateExtractElement(all, uint64_t{0});
    Value *expected = ir.CreateAdd(ir.splat(first, width), ir.ramp(all->getType(), *guess_));
    const auto guessed = [&] {
        Access known = *this;
        known.step = guess_;
        known.first_ = pointer_at(first);
        return emit(known);
    };
    return ir.choose(ir.all(ir.to_mask(ir.CreateICmpEQ(all, expected))), guessed,
                     [&] { return emit(*this); });
}

Values Access::if_all_on(llvm::function_ref<Values(const Access &)> emit,
                         llvm::function_ref<Values()> otherwise) const
{
    if (!mask)
        return emit(*this);
    Access unmasked = *this;
    unmasked.mask = nullptr;
    return ir.choose(
        ir.all(mask), [&] { return emit(unmasked); }, otherwise);
}

// Vectors pass through the staging area, so that the loop can index them.
Values Access::for_each_lane(const Values &inputs, unsigned result_count, LaneBody body) const
{
    const auto row = [&](size_t n) { return ir.advance(tile.place.staging, int64_t(n) * staging_row_bytes); };
    Values staged{offsets()};
    staged.append(inputs);
    for (size_t n = 0; n < staged.size(); n++)
        ir.CreateStore(staged[n], row(n));

    Value *remaining = ir.new_variable(ir.getIntNTy(width));
    ir.set(remaining, mask ? ir.lane_bits(mask) : llvm::Constant::getAllOnesValue(ir.getIntNTy(width)));
    BasicBlock *head = ir.new_block("lane"), *done = ir.new_block("lanes");
    ir.continue_in(head);
    Value *bits = ir.get(remaining);
    ir.require(ir.CreateIsNotNull(bits), done);
    Value *lane =
        ir.CreateZExt(ir.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, bits, ir.getTrue()), ir.getInt64Ty());
    ir.set(remaining, ir.CreateAnd(bits, ir.CreateSub(bits, ir.getIntN(width, 1))));

    Values scalars;
    for (size_t n = 0; n < staged.size(); n++) {
        llvm::Type *type = staged[n]->getType()->getScalarType();
        scalars.push_back(ir.CreateLoad(type, ir.CreateGEP(type, row(n), lane)));
    }
    Values results = body(pointer_at(scalars[0]), {scalars.begin() + 1, scalars.end()});
    for (size_t n = 0; n < result_count; n++)
        ir.CreateStore(results[n], ir.CreateGEP(element, row(n + 1), lane));
    ir.CreateBr(head);

    ir.continue_in(done);
    results.resize(result_count);
    for (size_t n = 0; n < result_count; n++)
        results[n] = ir.CreateLoad(vector_type(width), row(n + 1));
    return results;
}

} // namespace gensw::jit
