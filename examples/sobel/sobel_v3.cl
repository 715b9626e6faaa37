// Version 2 in float16: both FPUs of an EU take floats, and only one takes integers.
// Range: width / 16 x height.
typedef struct {
    float16 left, centre, right;
} Row;

Row load_row(global const uchar16 *p)
{
    global const uchar *bytes = (global const uchar *)p;
    Row row;
    row.centre = convert_float16(*p);
    row.left = (float16)((float)bytes[-1], row.centre.s012, row.centre.s3456, row.centre.s789abcde);
    row.right = (float16)(row.centre.s12345678, row.centre.s9abc, row.centre.sdef, (float)bytes[16]);
    return row;
}

kernel void sobel_v3(global const uchar16 *src, global uchar16 *dst, int width)
{
    int x = get_global_id(0), y = get_global_id(1);
    int pitch = width / 16 + 2;
    int i = y * pitch + x + 1;
    Row a = load_row(src + i), b = load_row(src + i + pitch), c = load_row(src + i + 2 * pitch);

    float16 gx = (a.right + 2.0f * b.right + c.right) - (a.left + 2.0f * b.left + c.left);
    float16 gy = (c.left + 2.0f * c.centre + c.right) - (a.left + 2.0f * a.centre + a.right);
    dst[y * (width / 16) + x] = convert_uchar16(min(sqrt(gx * gx + gy * gy) + 0.5f, 255.0f));
}
