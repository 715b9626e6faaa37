// Typed arithmetic over any kind of lanes, so that a formula is written once for both executors.
//
// `Lanes` has a `Value` type, which holds untyped bits, and these primitives:
//   constant(type, bits)
//   primitive(opcode, type, a, b, c)   with shift counts in range and of a's size, and no division that traps
//   compare(condition, type, a, b)
//   select(flag, type, a, b)
//   convert(to, from, a)               whose result is unspecified out of range
//   converts_half()                    whether convert() takes HF to and from F
//   estimates_roots()                  whether primitive() takes Rsq on F, and gives AVX-512's estimate
#pragma once

#include "eu/ir.hpp"

#include <concepts>

namespace gensw::eu {

template <class Lanes>
struct Term {
    Lanes *lanes;
    Type type;
    typename Lanes::Value value;

    Term bits(uint64_t pattern) const
    {
        return {lanes, type, lanes->constant(type, pattern & all_ones(type))};
    }
    Term like(const Term &other) const { return other; }
    Term like(std::integral auto n) const { return is_float(type) ? like(double(n)) : bits(uint64_t(n)); }
    Term like(double n) const { return bits(imm_float(type, n).value); }

    Term as(Type same_size) const { return {lanes, same_size, value}; }
    Term to(Type other) const { return {lanes, other, lanes->convert(other, type, value)}; }

    Term apply(Opcode op) const { return apply(op, *this, *this); }
    Term apply(Opcode op, const auto &b) const { return apply(op, b, *this); }
    Term apply(Opcode op, const auto &b, const auto &c) const
    {
        return {lanes, type, lanes->primitive(op, type, value, like(b).value, like(c).value)};
    }
    Term compare(Condition condition, const auto &b) const
    {
        return {lanes, Type::Flag, lanes->compare(condition, type, value, like(b).value)};
    }
    // This term, but `other` in the lanes where `flag` is set.
    Term unless(const Term &flag, const auto &other) const
    {
        return {lanes, type, lanes->select(flag.value, type, like(other).value, value)};
    }

    Term operator+(const auto &b) const { return apply(Opcode::Add, b); }
    Term operator-(const auto &b) const { return apply(Opcode::Sub, b); }
    Term operator*(const auto &b) const { return apply(Opcode::Mul, b); }
    Term operator/(const auto &b) const { return apply(is_float(type) ? Opcode::Fdiv : Opcode::IntDiv, b); }
    Term operator&(const auto &b) const { return apply(Opcode::And, b); }
    Term operator|(const auto &b) const { return apply(Opcode::Or, b); }
    Term operator^(const auto &b) const { return apply(Opcode::Xor, b); }
    Term operator<<(const auto &b) const { return apply(Opcode::Shl, b); }
    Term operator>>(const auto &b) const { return apply(is_signed(type) ? Opcode::Asr : Opcode::Shr, b); }
    Term operator<(const auto &b) const { return compare(Condition::Lt, b); }
    Term operator>(const auto &b) const { return compare(Condition::Gt, b); }
    Term operator>=(const auto &b) const { return compare(Condition::Ge, b); }
    Term equals(const auto &b) const { return compare(Condition::Eq, b); }
    Term is_nan() const { return compare(Condition::Ne, *this); }
    Term magnitude() const { return (as(raw_type(type)) & (all_ones(type) >> 1)).as(type); }
};

} // namespace gensw::eu
