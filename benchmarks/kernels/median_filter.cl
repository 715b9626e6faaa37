kernel void median_filter(global const uchar *in, global uchar *out, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    uchar window[9];
    int count = 0;
    for (int sy = y - 1; sy <= y + 1; sy++)
        for (int sx = x - 1; sx <= x + 1; sx++)
            window[count++] = in[min(max(sy, 0), height - 1) * width + min(max(sx, 0), width - 1)];

    for (int i = 0; i < 5; i++)
        for (int j = i + 1; j < 9; j++)
            if (window[j] < window[i]) {
                uchar swapped = window[i];
                window[i] = window[j];
                window[j] = swapped;
            }
    out[y * width + x] = window[4];
}
