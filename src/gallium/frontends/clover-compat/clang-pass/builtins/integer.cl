// The integer functions that Mesa takes from libclc, or gets wrong.
#include "builtin.h"

#define ROTATE(type, unsigned_type)                                                                          \
    BUILTIN type rotate(type value, type count)                                                              \
    {                                                                                                        \
        const unsigned_type bits = value;                                                                    \
        const uint mask = 8 * sizeof(type) - 1;                                                              \
        return bits << ((uint)count & mask) | bits >> (-(uint)count & mask);                                 \
    }

#define NARROW_MAD_SAT(type, wide_type)                                                                      \
    BUILTIN type mad_sat(type a, type b, type c)                                                             \
    {                                                                                                        \
        return convert_##type##_sat((wide_type)a * b + c);                                                   \
    }

// Mesa folds these to the wrapped result when both operands are constant. Here the second operand is clamped
// to what the first leaves room for.
#define SATURATING(type, lowest, highest)                                                                    \
    BUILTIN u##type add_sat(u##type a, u##type b)                                                            \
    {                                                                                                        \
        return min(a, (u##type)~b) + b;                                                                      \
    }                                                                                                        \
    BUILTIN type add_sat(type a, type b)                                                                     \
    {                                                                                                        \
        return a + min(max(b, (type)(lowest - min(a, (type)0))), (type)(highest - max(a, (type)0)));         \
    }                                                                                                        \
    BUILTIN type sub_sat(type a, type b)                                                                     \
    {                                                                                                        \
        return a - min(max(b, (type)(max(a, (type)-1) - highest)), (type)(min(a, (type)-1) - lowest));       \
    }

#define BOTH_SIGNS(type)                                                                                     \
    ROTATE(type, u##type)                                                                                    \
    ROTATE(u##type, u##type)

#define NARROW(type, wide_type)                                                                              \
    BOTH_SIGNS(type)                                                                                         \
    NARROW_MAD_SAT(type, wide_type)                                                                          \
    NARROW_MAD_SAT(u##type, u##wide_type)

NARROW(char, int)
NARROW(short, int)
NARROW(int, long)
BOTH_SIGNS(long)

SATURATING(char, CHAR_MIN, CHAR_MAX)
SATURATING(short, SHRT_MIN, SHRT_MAX)
SATURATING(int, INT_MIN, INT_MAX)
SATURATING(long, LONG_MIN, LONG_MAX)

BUILTIN ulong mad_sat(ulong a, ulong b, ulong c)
{
    const ulong sum = add_sat(a * b, c);
    return mul_hi(a, b) ? ULONG_MAX : sum;
}

// The sum has 128 bits, and fits if the upper half only repeats the sign of the lower.
BUILTIN long mad_sat(long a, long b, long c)
{
    const ulong low = (ulong)a * b + c;
    const long high = mul_hi(a, b) + (c >> 63) + (low < (ulong)c);
    return high == (long)low >> 63 ? low : high < 0 ? LONG_MIN : LONG_MAX;
}
