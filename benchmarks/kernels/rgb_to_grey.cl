kernel void rgb_to_grey(global const uchar *rgb, global uchar *grey, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x < width && y < height) {
        int i = y * width + x;
        grey[i] = (uchar)(0.299f * rgb[3 * i] + 0.587f * rgb[3 * i + 1] + 0.114f * rgb[3 * i + 2]);
    }
}
