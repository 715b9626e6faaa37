// The data port: reads, writes and atomics in every address space.
#include "sim/machine/thread.hpp"

#include "eu/evaluate.hpp"

#include <cstring>

namespace gensw::sim {
namespace {

using eu::Space;

// A lane's share of a block: at most four channels, or the two operands of a 64-bit atomic.
using LaneBytes = std::array<std::byte, 16>;

void copy_access(std::byte *to, const std::byte *from, unsigned bytes)
{
    if (bytes == 4) // most are, and this spares them a call
        std::memcpy(to, from, 4);
    else
        std::memcpy(to, from, bytes);
}

uint64_t load_bits(const std::byte *from, unsigned bytes)
{
    uint64_t bits = 0;
    std::memcpy(&bits, from, bytes);
    return bits;
}

} // namespace

void Thread::send(const Instruction &message)
{
    switch (message.message.space) {
    case Space::Spill: return move_spill(message);
    case Space::Texture:
    case Space::Image: return access_image(message);
    default: // with one lane acting at a time, a barrier or fence has nothing to flush
        if (message.access_bytes)
            access_memory(message);
    }
}

void Thread::move_spill(const Instruction &message)
{
    std::byte *slot = &spills_[message.message.displacement];
    if (const Region &data = message.src[eu::data_source]; data.is_register())
        std::memcpy(slot, &registers_[data.address], data.bytes);
    else
        std::memcpy(&registers_[message.dst.address], slot, message.dst.bytes);
}

void Thread::access_memory(const Instruction &message)
{
    Lanes bases, offsets;
    read(message.src[eu::base_source], 0, grid_.program.width, bases);
    read(message.src[eu::offset_source], 0, grid_.program.width, offsets);
    const Region &data = message.src[eu::data_source];
    const bool is_write = message.is_send(eu::Function::Write);
    const bool is_global = message.message.space == Space::Global;

    // The result may land on the operands, so it is written last.
    std::array<LaneBytes, max_width> results;
    for_each_lane(active_, [&](unsigned lane) {
        LaneBytes operands, &result = results[lane] = {};
        if (data.is_register())
            read_channels(data, lane, operands.data());
        Access access{.instruction = &message,
                      .item = first_item_ + lane,
                      .bytes = message.access_bytes,
                      .data = is_write ? operands.data() : nullptr};
        locate(access, lane, bases[lane] + int32_t(offsets[lane]));
        // A global address outside the buffers may be shared virtual memory.
        if (!observer_.permit(access) || !(access.in_bounds || is_global))
            return;
        if (is_write)
            return copy_access(access.place, access.data, access.bytes);
        copy_access(result.data(), access.place, access.bytes);
        if (access.is_atomic()) {
            const uint64_t next =
                apply_atomic(message, load_bits(result.data(), access.bytes), operands.data());
            std::memcpy(access.place, &next, access.bytes);
        }
    });
    if (message.dst.is_register())
        for_each_lane(active_,
                      [&](unsigned lane) { write_channels(message.dst, lane, results[lane].data()); });
}

void Thread::locate(Access &access, unsigned lane, uint64_t address)
{
    std::span<std::byte> area;
    switch (access.space()) {
    case Space::Global: return grid_.locate(access, address);
    case Space::Local: area = group_->local_memory; break;
    case Space::Private:
        area = std::span(private_memory_)
                   .subspan(size_t(lane) * grid_.program.private_bytes, grid_.program.private_bytes);
        break;
    default: area = {const_cast<std::byte *>(grid_.launch.input.data()), grid_.launch.input.size()}; break;
    }
    access.offset = int64_t(address);
    access.in_bounds = address <= area.size() && access.bytes <= area.size() - address;
    access.place = access.in_bounds ? area.data() + address : nullptr;
}

uint64_t Thread::apply_atomic(const Instruction &message, uint64_t old, const std::byte *operands) const
{
    const unsigned bytes = message.access_bytes;
    uint64_t value = load_bits(operands, bytes);
    if (message.message.atomic == eu::AtomicOp::CompareExchange)
        return old == value ? load_bits(operands + bytes, bytes) : old;
    if (message.message.atomic != eu::AtomicOp::Exchange) {
        const uint64_t *const sources[] = {&old, &value};
        eu::evaluate(grid_.operations().code[position_], 1, sources, &value);
    }
    return value;
}

void Thread::read_channels(const Region &block, unsigned lane, std::byte *bytes) const
{
    const unsigned channel = block.stride, pitch = channel * grid_.program.width;
    for (unsigned at = lane * channel; at < block.bytes; at += pitch, bytes += channel)
        copy_access(bytes, &registers_[block.address + at], channel);
}

void Thread::write_channels(const Region &block, unsigned lane, const std::byte *bytes)
{
    const unsigned channel = block.stride, pitch = channel * grid_.program.width;
    if (!channel)
        return copy_access(&registers_[block.address], bytes, block.bytes);
    for (unsigned at = lane * channel; at < block.bytes; at += pitch, bytes += channel)
        copy_access(&registers_[block.address + at], bytes, channel);
}

} // namespace gensw::sim
