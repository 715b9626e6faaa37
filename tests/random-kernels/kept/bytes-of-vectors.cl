// launch: {"format": 1, "seed": 1, "global_size": [9], "local_size": null, "offset": [0], "buffers": {"in": ["uint16", 9], "out": ["uchar4", 27]}, "launches": [["in", "out"]]}
// The bytes of vectors that have more than 16 of them, and a constant as bytes.
kernel void random_kernel(global const uint16 *in, global uchar4 *out)
{
    const size_t id = get_global_id(0);
    uint16 array[2] = {in[id], in[id] >> 3};
    uint sum = *(global const uchar *)&in[id];
    for (int k = 0; k < 128; k++)
        sum = sum * 31 + ((uchar *)array)[k];
    ((uchar *)(uint *)array)[0] = id;
    out[3 * id] = as_uchar4(sum);
    out[3 * id + 1] = as_uchar4(array[id % 2].s0);
    out[3 * id + 2] = as_uchar4(0x01020304u);
}
