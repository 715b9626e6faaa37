kernel void relu_grid_stride(global const float *in, global float *out, unsigned n)
{
    for (unsigned i = get_global_id(0); i < n; i += get_global_size(0))
        out[i] = fmax(in[i], 0.0f);
}
