// The math unit's exp, log, sin and cos on F, as truncated Taylor series after range reduction.
#pragma once

#include "eu/term.hpp"

#include <limits>
#include <numbers>

namespace gensw::eu::formula {

// The sum of coefficient(n) * x^n for n up to `degree`.
template <class T>
T polynomial(const T &x, int degree, auto coefficient)
{
    T sum = x.like(coefficient(degree));
    for (int n = degree - 1; n >= 0; n--)
        sum = sum.apply(Opcode::Mad, x, coefficient(n));
    return sum;
}

constexpr double taylor_term(double x, int n)
{
    return n == 0 ? 1.0 : taylor_term(x, n - 1) * x / n;
}

template <class T>
T exp2(const T &x)
{
    const T bounded = x.like(-151.0).unless(x > -151.0, x).unless(x > 129.0, 129.0);
    const T whole = bounded.apply(Opcode::Rnde);
    const T fraction =
        polynomial(bounded - whole, 7, [](int n) { return taylor_term(std::numbers::ln2, n); });
    // Two factors reach the denormals and infinity, which one cannot.
    const T exponent = whole.to(Type::D), half = exponent >> 1;
    const auto power = [](const T &n) { return ((n + 127) << 23).as(Type::F); };
    return (fraction * power(half) * power(exponent - half)).unless(x.is_nan(), x);
}

template <class T>
T log2(const T &x)
{
    constexpr double infinity = std::numeric_limits<double>::infinity();
    constexpr int32_t root_of_half = 0x3f3504f3;
    const T is_denormal = x < 0x1p-126;
    const T bits = x.unless(is_denormal, x * 0x1p24).as(Type::D);
    const T exponent = (bits - root_of_half) >> 23;
    const T mantissa = (bits - (exponent << 23)).as(Type::F);
    const T s = (mantissa - 1.0) / (mantissa + 1.0);
    const T series = polynomial(s * s, 4, [](int n) { return 2 * std::numbers::log2e / (2 * n + 1); });
    const T finite = s.apply(Opcode::Mad, series, exponent.unless(is_denormal, exponent - 24).to(Type::F));
    return x.unless(x < infinity, finite)
        .unless(x.equals(0.0), -infinity)
        .unless(x < 0.0, std::numeric_limits<double>::quiet_NaN());
}

// sin(x + shift * pi), for a shift of 0 or 1/2.
template <class T>
T shifted_sine(const T &x, double shift)
{
    const T turns = x.apply(Opcode::Mad, std::numbers::inv_pi, shift).apply(Opcode::Rnde);
    const T steps = turns - shift;
    // Pi in three parts, of which the first two are short enough to multiply exactly.
    constexpr double first = 3.140625, second = 0x1.fb4p-11, third = std::numbers::pi - first - second;
    const T rest = x - steps * first - steps * second - steps * third;
    const T sine =
        rest * polynomial(rest * rest, 6, [](int n) { return (n % 2 ? -1 : 1) * taylor_term(1, 2 * n + 1); });
    const T is_odd = (turns * 0.5).compare(Condition::Ne, (turns * 0.5).apply(Opcode::Rndd));
    return sine.unless(is_odd, sine * -1.0);
}

} // namespace gensw::eu::formula
