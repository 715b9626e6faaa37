#define TILE 16

kernel void transpose_tiled(global const float *in, global float *out, uint width, uint height)
{
    local float tile[TILE][TILE + 1];
    uint lx = get_local_id(0), ly = get_local_id(1);
    uint left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
    if (left + lx < width && top + ly < height)
        tile[ly][lx] = in[(top + ly) * width + left + lx];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (top + lx < height && left + ly < width)
        out[(left + ly) * height + top + lx] = tile[lx][ly];
}
