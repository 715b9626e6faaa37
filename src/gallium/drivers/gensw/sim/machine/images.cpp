// The sampler and typed messages.
#include "sim/machine/thread.hpp"

#include "eu/evaluate_image.hpp"

namespace gensw::sim {
namespace {

constexpr unsigned max_channels = 7;

Region channel(Region block, unsigned index, unsigned width)
{
    block.address += index * block.stride * width;
    return block;
}

} // namespace

void Thread::access_image(const Instruction &message)
{
    const eu::Instruction &operation = grid_.operations().code[position_];
    const unsigned width = grid_.program.width;
    std::array<Lanes, max_channels> sources, results;
    std::array<const uint64_t *, max_channels> source_lanes;
    std::array<uint64_t *, max_channels> result_lanes;
    for (unsigned i = 0; i < max_channels; ++i) {
        source_lanes[i] = sources[i].data();
        result_lanes[i] = results[i].data();
        if (i < operation.src.size())
            read(channel(message.src[eu::data_source], i, width), 0, width, sources[i]);
    }
    const std::vector<eu::TexelAccess> texels = eu::evaluate_image(
        grid_.operations(), operation, grid_.launch, width, active_,
        {source_lanes.data(), operation.src.size()}, {result_lanes.data(), operation.dst.size()});
    for (unsigned i = 0; i < operation.dst.size(); ++i)
        write(channel(message.dst, i, width), results[i]);

    Mask outside =
        message.is_send(eu::Function::Fetch) || message.is_send(eu::Function::TypedWrite) ? active_ : 0;
    for (const auto &[lane, texel] : texels) {
        Access access{.instruction = &message, .item = first_item_ + lane, .bytes = uint32_t(texel.size)};
        grid_.locate(access, uintptr_t(texel.data));
        observer_.permit(access);
        outside &= ~(Mask{1} << lane);
    }
    // Only a sampler gives a meaning to coordinates outside the image. Other messages have skipped them.
    for_each_lane(outside, [&](unsigned lane) {
        observer_.permit({.instruction = &message, .item = first_item_ + lane});
    });
}

} // namespace gensw::sim
