// A matrix under a flat range, with its row and column worked out in size_t.
kernel void add_bias(global const float *in, global const float *scale, global const float *bias, global float *out,
                     int columns)
{
    size_t i = get_global_id(0);
    size_t row = i / columns, column = i % columns;
    out[i] = in[i] * scale[row] + bias[column];
}
