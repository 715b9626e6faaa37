// The meaning of the image messages, as the OpenCL specification's "Image Addressing and Filtering" gives it.
// No coordinate, not even a NaN, leads outside the image.
//
// `Lanes` has the primitives of term.hpp as whole EU instructions, and for the one image concerned:
//   extent(axis), pitch(axis)    D values
//   read(offset, is_unwanted)    the words of the texel at that byte offset, widened to UD
//   write(flag, offset, words)   in the lanes where the flag is set
#pragma once

#include "eu/image.hpp"
#include "eu/texels.hpp"

#include <span>

namespace gensw::eu::formula {

template <class Lanes>
class ImageUnit {
public:
    using T = Term<Lanes>;
    using Coordinates = std::array<T, 3>;

    ImageUnit(Lanes &lanes, ImageKind kind, const TexelFormat &format)
        : lanes_(lanes), kind_(kind), format_(format)
    {
    }

    // The results of an image message, given the values of its sources.
    std::array<T, 5> run(Function function, const Sampler &sampler, std::span<const T> sources) const
    {
        if (function == Function::ImageInfo)
            return {extent(0), extent(1), extent(2), constant(Type::UD, format_.channel_type),
                    constant(Type::UD, format_.channel_order)};
        const Coordinates at{sources[0], sources[1], sources[2]};
        if (function == Function::TypedWrite) {
            write(at, {sources[3], sources[4], sources[5], sources[6]});
            return {};
        }
        const auto [r, g, b, a] = color_of(
            format_, function == Function::Fetch
                         ? read(locate(at, Addressing::ClampToBorder, Addressing::ClampToBorder))
                     : is_integer(at[0].type) ? read(locate(at, sampler.addressing, Addressing::ClampToEdge))
                                              : sample(sampler, at));
        return {r, g, b, a};
    }

private:
    // A texel's place along the axes seen so far.
    struct Tap {
        T offset;
        T is_border;

        Tap operator+(const Tap &other) const { return {offset + other.offset, is_border | other.is_border}; }
    };

    // The two neighbours of a coordinate along one axis.
    struct Span {
        Tap low, high;
        T weight_of_high;
    };

    T constant(Type type, uint64_t bits) const { return {&lanes_, type, lanes_.constant(type, bits)}; }
    T extent(unsigned axis) const { return {&lanes_, Type::D, lanes_.extent(axis)}; }
    T pitch(unsigned axis) const
    {
        return axis == 0 ? constant(Type::D, format_.bytes()) : T{&lanes_, Type::D, lanes_.pitch(axis)};
    }
    T is_inside(const T &index, unsigned axis) const { return index.as(Type::UD) < extent(axis); }

    // The coordinate in texels, folded into [0, extent] by the repeating modes.
    T in_texels(const Sampler &sampler, const T &coordinate, unsigned axis) const
    {
        const T size = extent(axis).to(Type::F);
        const auto normalized = [&] { return sampler.normalized ? coordinate : coordinate / size; };
        if (sampler.addressing == Addressing::Repeat) {
            const T s = normalized();
            return (s - s.apply(Opcode::Rndd)) * size;
        }
        if (sampler.addressing == Addressing::MirroredRepeat) {
            const T s = normalized();
            return (s - (s * 0.5).apply(Opcode::Rnde) * 2).magnitude() * size;
        }
        return sampler.normalized ? coordinate * size : coordinate;
    }

    Tap tap(Addressing addressing, const T &index, unsigned axis) const
    {
        const T size = extent(axis);
        const T inside = addressing == Addressing::Repeat
                             ? index.unless(index < 0, index + size).unless(index >= size, index - size)
                             : clamp(index, 0, size - 1);
        return {inside * pitch(axis), addressing == Addressing::ClampToBorder ? is_inside(index, axis) ^ 1
                                                                              : constant(Type::Flag, 0)};
    }

    Tap origin() const { return {constant(Type::D, 0), constant(Type::Flag, 0)}; }

    // The texel at whole coordinates.
    Tap locate(const Coordinates &at, Addressing addressing, Addressing of_layer) const
    {
        Tap sum = origin();
        for (unsigned axis = 0; axis < kind_.axes(); axis++)
            sum = sum + tap(axis < kind_.dimensions ? addressing : of_layer, at[axis], axis);
        return sum;
    }

    void write(const Coordinates &at, const Four<T> &color) const
    {
        T offset = constant(Type::D, 0), is_kept = constant(Type::Flag, 1);
        for (unsigned axis = 0; axis < kind_.axes(); axis++) {
            offset = offset + at[axis] * pitch(axis);
            is_kept = is_kept & is_inside(at[axis], axis);
        }
        lanes_.write(is_kept, offset, pack_words(format_, color));
    }

    // All bits zero is OpenCL's border colour: transparent black, or opaque if the format has no alpha.
    Four<T> read(const Tap &tap) const
    {
        Four<T> words = lanes_.read(tap.offset, tap.is_border);
        for (unsigned n = 0; n < format_.word_count; n++)
            words[n] = words[n].unless(tap.is_border, 0);
        return unpack_channels(format_, words);
    }

    Four<T> filter(std::span<const Span> spans, const Tap &start) const
    {
        if (spans.empty())
            return read(start);
        const Span &outermost = spans.back();
        Four<T> low = filter(spans.first(spans.size() - 1), start + outermost.low);
        const Four<T> high = filter(spans.first(spans.size() - 1), start + outermost.high);
        for (unsigned n = 0; n < format_.channel_count; n++)
            low[n] = outermost.weight_of_high.apply(Opcode::Mad, high[n] - low[n], low[n]);
        return low;
    }

    Four<T> sample(const Sampler &sampler, const Coordinates &at) const
    {
        const unsigned layer_axis = kind_.dimensions;
        Tap start = origin();
        if (kind_.is_array)
            start = tap(Addressing::ClampToEdge, at[layer_axis].apply(Opcode::Rnde).to(Type::D), layer_axis);

        std::array<Span, 3> spans{};
        const bool is_linear = sampler.linear && !format_.is_integer();
        for (unsigned axis = 0; axis < kind_.dimensions; axis++) {
            const T texels = in_texels(sampler, at[axis], axis);
            const T position = is_linear ? texels - 0.5 : texels;
            const T whole = position.apply(Opcode::Rndd), index = whole.to(Type::D);
            const Tap low = tap(sampler.addressing, index, axis);
            if (is_linear)
                spans[axis] = {low, tap(sampler.addressing, index + 1, axis), position - whole};
            else
                start = start + low;
        }
        return filter({spans.data(), is_linear ? kind_.dimensions : 0u}, start);
    }

    Lanes &lanes_;
    ImageKind kind_;
    TexelFormat format_;
};

} // namespace gensw::eu::formula
