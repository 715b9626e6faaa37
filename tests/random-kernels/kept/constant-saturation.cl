// launch: {"format": 1, "seed": 1, "global_size": [1], "local_size": null, "offset": [0], "buffers": {"out": ["long", 32]}, "launches": [["out"]]}
// Saturating sums and differences of constants.
#define ALL(type, lowest, highest)                          \
    *out++ = add_sat((type)-1, (type)lowest);               \
    *out++ = add_sat((type)highest, (type)2);               \
    *out++ = add_sat((type)-5, (type)2);                    \
    *out++ = sub_sat((type)lowest, (type)1);                \
    *out++ = sub_sat((type)0, (type)lowest);                \
    *out++ = sub_sat((type##2)(-1), (type##2)(lowest)).y;   \
    *out++ = add_sat((u##type)lowest, (u##type)lowest);     \
    *out++ = sub_sat((u##type)1, (u##type)2);

kernel void random_kernel(global long *out)
{
    ALL(char, CHAR_MIN, CHAR_MAX)
    ALL(short, SHRT_MIN, SHRT_MAX)
    ALL(int, INT_MIN, INT_MAX)
    ALL(long, LONG_MIN, LONG_MAX)
}
