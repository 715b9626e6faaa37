kernel void brighten(global const uchar *in, global uchar *out, int gain, int offset, int n)
{
    int i = get_global_id(0);
    if (i >= n)
        return;
    out[i] = clamp((in[i] * gain >> 8) + offset, 0, 255);
}
