#include "eu/image_binding.hpp"

#include "util/error.hpp"

#include <algorithm>

namespace gensw::eu {
namespace {

void assign_kinds(std::vector<ImageKind> &kinds, std::span<const Image> images)
{
    kinds.resize(images.size());
    std::ranges::transform(images, kinds.begin(), &Image::kind);
}

Sampler find_sampler(const Program &program, size_t number, std::span<const Sampler> bound)
{
    const size_t inline_count = program.inline_samplers.size();
    if (number >= inline_count + bound.size())
        throw Error("sampler {} is not bound", number - inline_count);
    return number < inline_count ? program.inline_samplers[number] : bound[number - inline_count];
}

} // namespace

void ImageKinds::assign(const Launch &launch)
{
    assign_kinds(textures, launch.textures);
    assign_kinds(images, launch.images);
    samplers.assign(launch.samplers.begin(), launch.samplers.end());
}

ImageBinding bind_image(const Program &program, const Message &message, const ImageKinds &kinds)
{
    const bool is_texture = message.space == Space::Texture;
    const auto &slots = is_texture ? kinds.textures : kinds.images;
    const ImageKind kind = message.binding < slots.size() ? slots[message.binding] : ImageKind{};
    const auto format = texel_format(kind.format);
    if (!format)
        throw Error("{} {} {}", space_names[unsigned(message.space)], message.binding,
                    kind.format ? "has a format that is not supported" : "is not bound");
    const bool samples = message.function == Function::Sample;
    return {unsigned(message.binding + (is_texture ? 0 : kinds.textures.size())), kind, *format,
            samples ? find_sampler(program, message.sampler, kinds.samplers) : Sampler{}};
}

} // namespace gensw::eu
