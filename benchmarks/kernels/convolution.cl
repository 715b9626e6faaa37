// The input is larger than the output by the filter's size less one.
kernel void convolution(global const float *in, constant float *filter, global float *out, int size)
{
    const int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
    float sum = 0.0f;
    for (int r = 0; r < size; r++)
        for (int c = 0; c < size; c++)
            sum += filter[r * size + c] * in[(y + r) * (width + size - 1) + x + c];
    out[y * width + x] = sum;
}
