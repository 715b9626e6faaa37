// Each work-item keeps four rows of one float4 in registers.
kernel void matmul_blocked(global const float *a, global const float4 *b, global float4 *c, int n)
{
    int column = get_global_id(0), row = get_global_id(1) * 4;
    float4 sum[4] = {0.0f, 0.0f, 0.0f, 0.0f};
    for (int k = 0; k < n; k++) {
        float4 from_b = b[k * (n / 4) + column];
        for (int i = 0; i < 4; i++)
            sum[i] += a[(row + i) * n + k] * from_b;
    }
    for (int i = 0; i < 4; i++)
        c[(row + i) * (n / 4) + column] = sum[i];
}
