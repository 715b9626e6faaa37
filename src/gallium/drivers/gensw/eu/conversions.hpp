// What a `mov` between two types means.
#pragma once

#include "eu/term.hpp"

#include <cmath>

namespace gensw::eu::formula {

template <class T>
T half_to_float(const T &half)
{
    if (half.lanes->converts_half())
        return half.to(Type::F);
    const T bits = half.as(Type::UW).to(Type::UD);
    const T shifted = (bits & 0x7fff) << 13;
    // Multiplying moves the exponent's bias and normalises denormals in one step.
    const T finite = (shifted.as(Type::F) * 0x1p112).as(Type::UD);
    return (finite.unless(shifted >= (0x7c00 << 13), shifted | 0x7f800000) | (bits & 0x8000) << 16)
        .as(Type::F);
}

template <class T>
T float_to_half(const T &x)
{
    if (x.lanes->converts_half())
        return x.to(Type::HF);
    const T size = x.magnitude();
    const T bits = size.as(Type::UD);
    const T normal = (bits - (112 << 23) + 0xfff + (bits >> 13 & 1)) >> 13;
    // The last place of 0.5 is that of a half's denormals, so the addition does the rounding.
    const T denormal = (size + 0.5).as(Type::UD) - 0x3f000000;
    const T half =
        normal.unless(size < 0x1p-14, denormal).unless(size >= 65520.0, 0x7c00).unless(x.is_nan(), 0x7e00);
    return (half | (x.as(Type::UD) >> 16 & 0x8000)).to(Type::UW).as(Type::HF);
}

// Rounds to odd, after which rounding again to fewer bits is as good as rounding once.
template <class T>
T double_to_odd_float(const T &x)
{
    const T nearest = x.to(Type::F);
    const T back = nearest.to(Type::DF);
    const T bits = nearest.as(Type::UD);
    const T truncated = bits.unless(back.magnitude() > x.magnitude(), bits - 1);
    return (truncated | 1).unless(back.equals(x), bits).as(Type::F);
}

template <class T>
T float_to_integer(const T &x, Type to)
{
    const bool with_sign = is_signed(to);
    const double limit = std::ldexp(1.0, int(bits(to)) - with_sign);
    const uint64_t highest = all_ones(to) >> with_sign;
    const T raised =
        with_sign ? x.unless(x < -limit, -limit).unless(x.is_nan(), 0.0) : x.like(0.0).unless(x > 0.0, x);
    // Clamping first is cheaper, where the float can hold the highest integer exactly.
    if (bits(to) < bits(x.type))
        return raised.like(double(highest)).unless(raised < double(highest), raised).to(to);
    return raised.to(to).unless(x >= limit, highest);
}

template <class T>
T convert(const T &x, Type to)
{
    if (x.type == to)
        return x;
    if (x.type == Type::HF)
        return convert(half_to_float(x), to);
    if (to == Type::HF)
        return float_to_half(x.type == Type::DF ? double_to_odd_float(x) : convert(x, Type::F));
    return is_float(x.type) && is_integer(to) ? float_to_integer(x, to) : x.to(to);
}

} // namespace gensw::eu::formula
