// The built-in functions that the generator uses, for the host: each is its definition in the OpenCL
// specification, in arithmetic too wide to overflow, and vectors go one component at a time.
#define BUILTIN __attribute__((overloadable))

typedef __int128 wide;
#define BITS(T) (8 * (int)sizeof(T))
#define LEAST(T) ((T)-1 < 0 ? -((wide)1 << (BITS(T) - 1)) : 0)
#define GREATEST(T) (LEAST(T) + ((wide)1 << BITS(T)) - 1)
#define SATURATE(T, x) ((x) <= LEAST(T) ? (T)LEAST(T) : (x) >= GREATEST(T) ? (T)GREATEST(T) : (T)(x))

#define EACH_WIDTH(F, ...) F(2, __VA_ARGS__) F(3, __VA_ARGS__) F(4, __VA_ARGS__) F(8, __VA_ARGS__) F(16, __VA_ARGS__)
#define EACH_COMPONENT(R, n, value) { R##n r; for (int i = 0; i < n; i++) r[i] = value; return r; }
#define MAP1(n, R, name, T) BUILTIN R##n name(T##n a) EACH_COMPONENT(R, n, name(a[i]))
#define MAP2(n, R, name, T) BUILTIN R##n name(T##n a, T##n b) EACH_COMPONENT(R, n, name(a[i], b[i]))
#define MAP3(n, name, T) BUILTIN T##n name(T##n a, T##n b, T##n c) EACH_COMPONENT(T, n, name(a[i], b[i], c[i]))

#define UNARY(R, name, T, value) BUILTIN R name(T a) { return value; } EACH_WIDTH(MAP1, R, name, T)
#define BINARY(R, name, T, value) BUILTIN R name(T a, T b) { return value; } EACH_WIDTH(MAP2, R, name, T)
#define TERNARY(name, T, value) BUILTIN T name(T a, T b, T c) { return value; } EACH_WIDTH(MAP3, name, T)

#define VECTOR_CONVERT(n, R, T, mode) \
    BUILTIN R##n convert_##R##n##mode(T##n a) EACH_COMPONENT(R, n, convert_##R##mode(a[i]))
#define CONVERT(R, T, mode, value) \
    BUILTIN R convert_##R##mode(T a) { return value; } EACH_WIDTH(VECTOR_CONVERT, R, T, mode)
#define TO_INTEGER(R, T) CONVERT(R, T, , (R)a) CONVERT(R, T, _sat, SATURATE(R, a))

#define VECTOR_ONLY(n, T, Mask) \
    BUILTIN T##n select(T##n a, T##n b, Mask##n c) EACH_COMPONENT(T, n, c[i] < 0 ? b[i] : a[i]) \
    BUILTIN T##n vload##n(size_t at, const global T *p) EACH_COMPONENT(T, n, p[at * n + i]) \
    BUILTIN void vstore##n(T##n a, size_t at, global T *p) { for (int i = 0; i < n; i++) p[at * n + i] = a[i]; }

#define ANY_TYPE(T, Mask) \
    BINARY(T, min, T, b < a ? b : a) \
    BINARY(T, max, T, a < b ? b : a) \
    TERNARY(clamp, T, min(max(a, b), c)) \
    EACH_WIDTH(VECTOR_ONLY, T, Mask) \
    TO_INTEGER(char, T) TO_INTEGER(uchar, T) TO_INTEGER(short, T) TO_INTEGER(ushort, T) \
    TO_INTEGER(int, T) TO_INTEGER(uint, T) TO_INTEGER(long, T) TO_INTEGER(ulong, T) \
    CONVERT(float, T, , (float)a) CONVERT(double, T, , (double)a)

#define INTEGER(T, Signed, U) \
    ANY_TYPE(T, Signed) \
    UNARY(U, abs, T, a < 0 ? -(wide)a : a) \
    UNARY(T, popcount, T, __builtin_popcountl((U)a)) \
    UNARY(T, clz, T, a ? __builtin_clzl((U)a) - 64 + BITS(T) : BITS(T)) \
    BINARY(U, abs_diff, T, a < b ? (wide)b - a : (wide)a - b) \
    BINARY(T, add_sat, T, SATURATE(T, (wide)a + b)) \
    BINARY(T, sub_sat, T, SATURATE(T, (wide)a - b)) \
    BINARY(T, hadd, T, ((wide)a + b) >> 1) \
    BINARY(T, rhadd, T, ((wide)a + b + 1) >> 1) \
    BINARY(T, mul_hi, T, (unsigned __int128)a * b >> BITS(T)) \
    BINARY(T, rotate, T, (wide)(U)a << (U)b % BITS(T) | (wide)(U)a >> (BITS(T) - (U)b % BITS(T))) \
    TERNARY(bitselect, T, (a & ~c) | (b & c))

#define REDUCTIONS(n, T) \
    BUILTIN int any(T##n a) { int r = 0; for (int i = 0; i < n; i++) r |= a[i] < 0; return r; } \
    BUILTIN int all(T##n a) { return !any(~a); }

#define INTEGERS(T) INTEGER(T, T, u##T) INTEGER(u##T, T, u##T) EACH_WIDTH(REDUCTIONS, T)

#define REAL(T, Mask, f) \
    ANY_TYPE(T, Mask) \
    UNARY(T, fabs, T, __builtin_fabs##f(a)) \
    UNARY(T, floor, T, __builtin_floor##f(a)) \
    UNARY(T, ceil, T, __builtin_ceil##f(a)) \
    UNARY(T, trunc, T, __builtin_trunc##f(a)) \
    UNARY(T, rint, T, __builtin_rint##f(a)) \
    BINARY(T, fmin, T, min(a, b)) \
    BINARY(T, fmax, T, max(a, b)) \
    TERNARY(fma, T, __builtin_fma##f(a, b, c))

// One work-item runs at a time, so plain accesses are atomic.
#define ATOMIC(value, ...) BUILTIN __VA_ARGS__ { __typeof__(*p + 0) old = *p; *p = value; return old; }
#define ATOMICS(space, T) \
    ATOMIC(old + 1, T atomic_inc(volatile space T *p)) \
    ATOMIC(old - 1, T atomic_dec(volatile space T *p)) \
    ATOMIC(old + a, T atomic_add(volatile space T *p, T a)) \
    ATOMIC(old - a, T atomic_sub(volatile space T *p, T a)) \
    ATOMIC(old & a, T atomic_and(volatile space T *p, T a)) \
    ATOMIC(old | a, T atomic_or(volatile space T *p, T a)) \
    ATOMIC(old ^ a, T atomic_xor(volatile space T *p, T a)) \
    ATOMIC(min(old, a), T atomic_min(volatile space T *p, T a)) \
    ATOMIC(max(old, a), T atomic_max(volatile space T *p, T a)) \
    ATOMIC(a, T atomic_xchg(volatile space T *p, T a)) \
    ATOMIC(old == a ? b : old, T atomic_cmpxchg(volatile space T *p, T a, T b))

INTEGERS(char) INTEGERS(short) INTEGERS(int) INTEGERS(long)
REAL(float, int, f) REAL(double, long, )
TERNARY(mad24, int, a * b + c)
ATOMICS(global, int) ATOMICS(global, uint) ATOMICS(local, int) ATOMICS(local, uint)
