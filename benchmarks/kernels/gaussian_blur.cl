constant int weights[5] = {1, 4, 6, 4, 1};

kernel void gaussian_blur(global const uchar *in, global uchar *out, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    int sum = 0;
    for (int dy = -2; dy <= 2; dy++)
        for (int dx = -2; dx <= 2; dx++) {
            int sx = clamp(x + dx, 0, width - 1), sy = clamp(y + dy, 0, height - 1);
            sum += in[sy * width + sx] * weights[dx + 2] * weights[dy + 2];
        }
    out[y * width + x] = (sum + 128) / 256;
}
