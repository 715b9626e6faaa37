// The meaning of every ALU opcode, for all inputs. No lane can fault, so inactive lanes may hold anything.
#pragma once

#include "eu/conversions.hpp"
#include "eu/extended_math.hpp"

#include <span>

namespace gensw::eu {
namespace formula {

template <class T>
T high_product(const T &a, const T &b)
{
    const unsigned width = bits(a.type);
    if (width < 64) {
        const Type wide = integer_type(2 * width, is_signed(a.type));
        return (a.to(wide) * b.to(wide) >> width).to(a.type);
    }
    const T x = a.as(Type::UQ), y = b.as(Type::UQ);
    const T x0 = x & 0xffffffff, x1 = x >> 32, y0 = y & 0xffffffff, y1 = y >> 32;
    const T middle = x1 * y0 + (x0 * y0 >> 32);
    const T high = (x1 * y1 + (middle >> 32) + ((x0 * y1 + (middle & 0xffffffff)) >> 32)).as(a.type);
    return is_signed(a.type) ? high - (a >> 63 & b) - (b >> 63 & a) : high;
}

// Dividing by zero, or the lowest number by -1, divides by 1 instead.
template <class T>
T safe_divisor(const T &a, const T &b)
{
    const T nonzero = b.unless(b.equals(0), 1);
    if (!is_signed(a.type))
        return nonzero;
    return nonzero.unless(b.equals(-1) & a.equals(all_ones(a.type) / 2 + 1), 1);
}

template <class T>
T shift(Opcode op, const T &a, const T &count)
{
    return a.apply(op, (count & (bits(a.type) - 1)).to(a.type));
}

// A NaN gives way to the other operand.
template <class T>
T extreme(Condition wins, const T &a, const T &b)
{
    return b.unless(a.compare(wins, b), a).unless(b.is_nan(), a);
}

// One step of Newton's method brings the estimate within 1.5 ULP. It makes a NaN of 0 and of infinity.
template <class T>
T inverse_root(const T &x)
{
    if (x.type != Type::F || !x.lanes->estimates_roots())
        return x.like(1.0) / x.apply(Opcode::Sqrt);
    const T y = x.apply(Opcode::Rsq), error = (x * y).apply(Opcode::Neg).apply(Opcode::Fma, y, 1.0);
    const T refined = (y * 0.5).apply(Opcode::Fma, error, y);
    return refined.unless(refined.is_nan(), y);
}

} // namespace formula

// The result of an ALU instruction, given the values of its sources.
template <class Lanes>
typename Lanes::Value compute(Lanes &lanes, const Instruction &instruction,
                              std::span<const typename Lanes::Value> sources)
{
    using T = Term<Lanes>;
    const auto source = [&](size_t n) {
        n = n < sources.size() ? n : 0;
        return T{&lanes, instruction.src[n].type, sources[n]};
    };
    const T a = source(0), b = source(1), c = source(2);
    const Opcode op = instruction.op;
    const auto result = [&]() -> T {
        switch (op) {
        case Opcode::Mov: return formula::convert(a, instruction.dst[0].type);
        case Opcode::Sel: return c.unless(a, b);
        case Opcode::Cmp: return a.compare(instruction.condition, b);
        case Opcode::Not: return a ^ -1;
        case Opcode::Shl:
        case Opcode::Shr:
        case Opcode::Asr: return formula::shift(op, a, b);
        case Opcode::Abs: return is_float(a.type) ? a.magnitude() : is_signed(a.type) ? a.apply(op) : a;
        case Opcode::Min: return is_float(a.type) ? formula::extreme(Condition::Lt, a, b) : a.apply(op, b);
        case Opcode::Max: return is_float(a.type) ? formula::extreme(Condition::Gt, a, b) : a.apply(op, b);
        case Opcode::Mulh: return formula::high_product(a, b);
        case Opcode::Rsq: return formula::inverse_root(a);
        case Opcode::Exp: return formula::exp2(a);
        case Opcode::Log: return formula::log2(a);
        case Opcode::Sin: return formula::shifted_sine(a, 0.0);
        case Opcode::Cos: return formula::shifted_sine(a, 0.5);
        case Opcode::IntDiv:
        case Opcode::IntMod: return a.apply(op, formula::safe_divisor(a, b));
        default: return a.apply(op, b, c);
        }
    };
    return result().value;
}

} // namespace gensw::eu
