// One pixel a work-item, in integers. Range: width x height.
// In every version `src` has a margin of 16 bytes left and right, and of one row above and below.
kernel void sobel_v1(global const uchar *src, global uchar *dst, int width)
{
    int x = get_global_id(0), y = get_global_id(1);
    int pitch = width + 32;
    int i = (y + 1) * pitch + x + 16;

    int a = src[i - pitch - 1], b = src[i - pitch], c = src[i - pitch + 1];
    int d = src[i - 1], f = src[i + 1];
    int g = src[i + pitch - 1], h = src[i + pitch], k = src[i + pitch + 1];

    int gx = (c + 2 * f + k) - (a + 2 * d + g);
    int gy = (g + 2 * h + k) - (a + 2 * b + c);
    dst[y * width + x] = (uchar)min(sqrt((float)(gx * gx + gy * gy)) + 0.5f, 255.0f);
}
