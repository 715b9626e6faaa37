// The cheapest way to store a row, by its step. Only the bytes of active lanes change.
#include "jit/access.hpp"
#include "jit/shuffles.hpp"

namespace gensw::jit {
namespace {

void write_components(const Access &access, Value *pointer, const Values &scalars)
{
    for (unsigned n = 0; n < access.count; n++)
        access.store(scalars[n], pointer, n * access.size());
}

void write_lane(const Access &access, const Values &components, unsigned lane)
{
    Values scalars;
    for (Value *component : components)
        scalars.push_back(access.ir.CreateExtractElement(component, lane));
    write_components(access, access.pointer(lane), scalars);
}

// Shuffles within 16-byte blocks, and a store of one block for each lane.
void write_transposed(const Access &access, const Values &components, unsigned block)
{
    for (unsigned done = 0; done < access.count; done += block) {
        const unsigned first = std::min(done, access.count - block);
        const Values vectors =
            transpose_blocks(access.ir, {components.begin() + first, components.begin() + first + block});
        for (unsigned lane = 0; lane < access.width; lane++)
            access.store(pick_lanes(access.ir, vectors[lane % block], lane / block * block, block),
                         access.pointer(lane), first * access.size());
    }
}

bool can_scatter(const Access &access)
{
    return access.ir.machine.has_mask_registers && access.size() >= 4 && access.width >= 4 &&
           !access.message.is_volatile;
}

// A scatter costs by the element, so two words go as one.
void write_scattered(const Access &access, const Values &components)
{
    Emitter &ir = access.ir;
    for (unsigned n = 0; n < access.count; n++) {
        Value *pointers = access.pointers(n * access.size()), *data = components[n];
        if (access.size() == 4 && n + 1 < access.count)
            data =
                ir.CreateBitCast(interleave(ir, {data, components[++n]}), ir.type_of(Type::UQ, access.width));
        ir.describe(ir.CreateMaskedScatter(data, pointers, llvm::Align(1),
                                           access.mask ? ir.to_bits(access.mask) : nullptr),
                    access.message);
    }
}

void write_all_lanes(const Access &access, const Values &components)
{
    const auto block = unsigned(shuffle_block_bytes / access.size());
    if (access.step == 0)
        return write_lane(access, components, access.width - 1);
    if (access.step == -access.size() && access.count == 1)
        return access.store(access.ir.CreateVectorReverse(components[0]), access.pointer(access.width - 1));
    if (access.count >= block && access.width >= block)
        return write_transposed(access, components, block);
    if (access.step == access.span())
        return access.store_vector(interleave(access.ir, components), access.pointer());
    if (can_scatter(access) && access.ir.machine.has_fast_gathers)
        return write_scattered(access, components);
    for (unsigned lane = 0; lane < access.width; lane++)
        write_lane(access, components, lane);
}

void write_some_lanes(const Access &access, const Values &components)
{
    Emitter &ir = access.ir;
    if (access.step == access.size() && access.count == 1 && access.masks_natively() &&
        !access.message.is_volatile)
        return ir.describe(
            ir.CreateMaskedStore(components[0], access.pointer(), llvm::Align(1), ir.to_bits(access.mask)),
            access.message);
    if (can_scatter(access) && access.step != 0)
        return write_scattered(access, components);
    access.for_each_lane(components, 0, [&](Value *pointer, const Values &scalars) {
        write_components(access, pointer, scalars);
        return Values();
    });
}

void write_with_step(const Access &access, const Values &components)
{
    Emitter &ir = access.ir;
    if (access.mask && access.owns_all_lanes()) {
        Value *pointer = access.guarded_pointer(), *old = access.load(components[0]->getType(), pointer);
        return access.store(ir.CreateSelect(ir.to_bits(access.mask), components[0], old), pointer);
    }
    // Masked stores are slow enough on AVX2 to be worth a test, and a scatter gains little from one.
    const bool is_dense =
        access.step == access.span() || access.step == -access.size() || access.span() >= shuffle_block_bytes;
    if (access.mask && !is_dense)
        return write_some_lanes(access, components);
    access.if_all_on(
        [&](const Access &unmasked) {
            write_all_lanes(unmasked, components);
            return Values();
        },
        [&] {
            write_some_lanes(access, components);
            return Values();
        });
}

} // namespace

void write_items(const Access &access, Value *items)
{
    const auto all_lanes = [&](const Access &unmasked) {
        if (access.step == access.span())
            unmasked.store_vector(items, access.pointer());
        else
            for (unsigned lane = 0; lane < access.width; lane++)
                access.store(pick_lanes(access.ir, items, lane * access.count, access.count),
                             access.pointer(lane));
        return Values();
    };
    access.if_all_on(all_lanes, [&] {
        Values components;
        for (unsigned n = 0; n < access.count; n++)
            components.push_back(pick_lanes(access.ir, items, n, access.width, int(access.count)));
        write_some_lanes(access, components);
        return Values();
    });
}

void write_row(const Access &access, const Values &components)
{
    access.with_best_step([&](const Access &known) {
        write_with_step(known, components);
        return Values();
    });
}

} // namespace gensw::jit
