kernel void triad_float4(global float4 *restrict a, global const float4 *restrict b,
                         global const float4 *restrict c, float scalar)
{
    uint i = get_global_id(0);
    a[i] = b[i] + scalar * c[i];
}
