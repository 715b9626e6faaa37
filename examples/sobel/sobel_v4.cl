// Version 3 with vload16 and vstore16, which need no alignment. Range: width / 16 x height.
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
    float16 gx = (a.right + 2.0f * b.right + c.right) - (a.left + 2.0f * b.left + c.left);
    float16 gy = (c.left + 2.0f * c.centre + c.right) - (a.left + 2.0f * a.centre + a.right);
    return convert_uchar16(min(sqrt(gx * gx + gy * gy) + 0.5f, 255.0f));
}

kernel void sobel_v4(global const uchar *src, global uchar *dst, int width)
{
    int x = get_global_id(0) * 16, y = get_global_id(1);
    int pitch = width + 32;
    src += y * pitch + x + 16;
    vstore16(edges(load_row(src), load_row(src + pitch), load_row(src + 2 * pitch)), 0, dst + y * width + x);
}
