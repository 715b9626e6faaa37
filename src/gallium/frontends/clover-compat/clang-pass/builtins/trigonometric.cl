// An angle is a whole number of quarter turns and a rest of at most an eighth of a turn.

typedef struct {
    word quarters; // only the two lowest bits count
    real rest;
} Angle;

// x * 2/pi modulo 4. All work-items walk through the digits of 2/pi together, so no load is a gather.
typedef struct {
    double quarters, high, low;
} Turns;

HELPER double take_whole(Turns *turns, double x)
{
    const double whole = rint(x);
    turns->quarters += whole;
    return x - whole;
}

#if REAL_BITS == 64
HELPER Pair exact_sum(real a, real b)
{
    const real sum = a + b, b_share = sum - a;
    return (Pair){sum, (a - (sum - b_share)) + (b - b_share)};
}
#endif

HELPER void add_turns(Turns *turns, double x)
{
    const double fraction = take_whole(turns, x - 4 * rint(x * 0.25));
#if REAL_BITS == 32
    turns->high = take_whole(turns, turns->high + fraction);
#else
    Pair sum = exact_sum(turns->high, fraction);
    sum = exact_sum(take_whole(turns, sum.high), sum.low + turns->low);
    turns->high = sum.high;
    turns->low = sum.low;
#endif
}

HELPER Angle reduce_huge_angle(double x)
{
    Turns turns = {0, 0, 0};
#pragma nounroll
    for (int i = 0; i < COUNT(two_over_pi_digits); ++i) {
        const double digit = two_over_pi_digits[i], product = x * digit;
        add_turns(&turns, product);
        if (REAL_BITS == 64) // two floats have an exact product
            add_turns(&turns, fma(x, digit, -product));
        x *= 0.5 / WHOLE;
    }
    const double half_pi = (double)half_pi_parts[0] + half_pi_parts[1];
    return (Angle){as_word((real)turns.quarters + ROUNDER), turns.high * half_pi};
}

HELPER Angle reduce_angle(real x)
{
    const real rounded = mad(x, M_2_PI, ROUNDER), n = rounded - ROUNDER;
    Angle angle = {as_word(rounded), x};
#pragma unroll
    for (int i = 0; i < COUNT(half_pi_parts); ++i)
        angle.rest = fma(n, -half_pi_parts[i], angle.rest);
    if (fabs(x) > (REAL_BITS == 32 ? 0x1p16 : 0x1p40))
        angle = reduce_huge_angle(x);
    return angle;
}

// Of pi * x.
HELPER Angle reduce_half_turns(real x)
{
    x = mad(rint(0.5 * x), -2.0, x);
    const real rounded = mad(x, 2.0, ROUNDER);
    return (Angle){as_word(rounded), M_PI * mad(rounded - ROUNDER, -0.5, x)};
}

HELPER real sine(Angle angle)
{
    const real z = angle.rest * angle.rest;
    const real of_rest = angle.rest * mad(sin_tail(z), z, 1.0), of_complement = mad(cos_tail(z), z, 1.0);
    return flip_sign(angle.quarters & 1 ? of_complement : of_rest, angle.quarters << (REAL_BITS - 2));
}

HELPER real cosine(Angle angle)
{
    return sine((Angle){angle.quarters + 1, angle.rest});
}

BUILTIN real sin(real x)
{
    return sine(reduce_angle(x));
}

BUILTIN real cos(real x)
{
    return cosine(reduce_angle(x));
}

BUILTIN real sincos(real x, real *cos_x)
{
    const Angle angle = reduce_angle(x);
    *cos_x = cosine(angle);
    return sine(angle);
}

BUILTIN real tan(real x)
{
    const Angle angle = reduce_angle(x);
    return sine(angle) / cosine(angle);
}

// The zeros of these two have the signs that OpenCL asks for, and give tanpi its own.
BUILTIN real sinpi(real x)
{
    const real result = sine(reduce_half_turns(x)), zero = copysign(0.0, x);
    return result == 0.0 ? zero : result;
}

BUILTIN real cospi(real x)
{
    return cosine(reduce_half_turns(x)) + 0.0;
}

BUILTIN real tanpi(real x)
{
    return sinpi(x) / cospi(x);
}
