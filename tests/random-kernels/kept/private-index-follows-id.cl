// launch: {"format": 1, "seed": 1, "global_size": [16, 6], "local_size": [16, 6], "offset": [0, 0], "buffers": {"in": ["uint", 96], "out": ["uint", 96]}, "launches": [["in", "out", 7, 1]]}
// Masked writes to a private array whose index differs from lane to lane, or is far outside it in a row that is off.
kernel void random_kernel(global const uint *in, global uint *out, int columns, int rows)
{
    const int x = get_local_id(0), y = get_local_id(1), id = y * 16 + x;
    uint array[16];
    for (int k = 0; k < 16; k++)
        array[k] = in[id] + k;
    if (x < columns)
        array[x + 1] = 1;
    if (y < rows)
        array[y * 30000] += array[in[id] % 16];
    uint sum = 0;
    for (int k = 0; k < 16; k++)
        sum = sum * 31 + array[k];
    out[id] = sum;
}
