// Arithmetic on arbitrary bits: denormals, infinities and NaNs among them. Only a NaN's payload is left out.
#include "helpers.h"

ulong mixed(ulong z)
{
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

#define BITS(n) mixed(ID * 8 + n + 1)
#define KEEP(bits) sum = mixed(sum + (bits))
#define KEEP_REAL(value) KEEP(isnan(value) ? 0 : as_ulong((double)(value)))

#define REALS(name, real, x, y, z)                                                                           \
    KERNEL(name)                                                                                             \
    {                                                                                                        \
        const real p = x, q = y, r = z;                                                                      \
        const real results[] = {p + q,    p - q,    p * q,      p / q,      fma(p, q, r), sqrt(p),           \
                                floor(p), rint(p),  round(p),   fmin(p, q), fmod(p, q),   ldexp(p, ID % 99), \
                                exp(p),   log(p),   sin(p),     pow(p, q),  atan2(p, q),  (float)p};         \
        ulong sum = 0;                                                                                       \
        for (int i = 0; i < 18; i++)                                                                         \
            KEEP_REAL(results[i]);                                                                           \
        KEEP(convert_long_sat_rtn(p));                                                                       \
        KEEP(convert_uchar_sat_rte(p));                                                                      \
        ushort stored;                                                                                       \
        vstore_half_rtp(p, 0, (half *)&stored);                                                              \
        KEEP_REAL(vload_half(0, (half *)&stored));                                                           \
        a[ID] = sum;                                                                                         \
    }

REALS(any_floats, float, as_float((uint)BITS(0)), as_float((uint)BITS(1)), as_float((uint)BITS(2)))
REALS(small_floats, float, (int)BITS(0) * 0x1p-27f, (int)BITS(1) * 0x1p-29f, (int)BITS(2) * 0x1p-25f)
REALS(any_doubles, double, as_double(BITS(0)), as_double(BITS(1)), as_double(BITS(2)))
REALS(small_doubles, double, (long)BITS(0) * 0x1p-59, (long)BITS(1) * 0x1p-61, (long)BITS(2) * 0x1p-57)

#define INTEGERS(type)                                                                                       \
    KERNEL(type##s)                                                                                          \
    {                                                                                                        \
        const type p = BITS(0), q = BITS(1) >> ID % 64, divisor = q == 0 || q == (type)-1 ? 3 : q;           \
        const type results[] = {p / divisor, p % divisor,  mul_hi(p, q), add_sat(p, q), mad_sat(p, q, p),    \
                                clz(q),      popcount(p),  rotate(p, q), rhadd(p, q),   abs_diff(p, q)};     \
        ulong sum = 0;                                                                                       \
        for (int i = 0; i < 10; i++)                                                                         \
            KEEP(results[i]);                                                                                \
        KEEP(as_uint(convert_float_rtz(p)));                                                                 \
        a[ID] = sum;                                                                                         \
    }

INTEGERS(char)
INTEGERS(ushort)
INTEGERS(int)
INTEGERS(uint)
INTEGERS(long)
INTEGERS(ulong)
