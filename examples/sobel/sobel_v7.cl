// Version 6 with mad. Range: width / 16 x height / 16.
typedef struct {
    float16 left, centre, right;
} Row;

Row load_row(global const uchar *p)
{
    Row row;
    row.centre = convert_float16(vload16(0, p));
    row.left = (float16)((float)p[-1], row.centre.s012, row.centre.s3456, row.centre.s789abcde);
    row.right = (float16)(row.centre.s12345678, row.centre.s9abc, row.centre.sdef, (float)p[16]);
    return row;
}

uchar16 edges(Row a, Row b, Row c)
{
    float16 gx = mad(b.right - b.left, 2.0f, (a.right - a.left) + (c.right - c.left));
    float16 gy = mad(c.centre - a.centre, 2.0f, (c.left - a.left) + (c.right - a.right));
    return convert_uchar16(min(sqrt(mad(gx, gx, gy * gy)) + 0.5f, 255.0f));
}

kernel void sobel_v7(global const uchar *src, global uchar *dst, int width)
{
    int x = get_global_id(0) * 16, y = get_global_id(1) * 16;
    int pitch = width + 32;
    src += y * pitch + x + 16;
    dst += y * width + x;

    Row a = load_row(src), b = load_row(src + pitch);
#pragma unroll
    for (int row = 0; row < 16; row++) {
        Row c = load_row(src + (row + 2) * pitch);
        vstore16(edges(a, b, c), 0, dst + row * width);
        a = b;
        b = c;
    }
}
