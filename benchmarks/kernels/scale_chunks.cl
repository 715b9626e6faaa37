// Written for a CPU: each of a few work-items takes one stretch of the array.
kernel void scale_chunks(global const int *in, global int *out, global int *sums, int chunk, int factor)
{
    int first = get_global_id(0) * chunk, sum = 0;
    for (int i = first; i < first + chunk; i++) {
        out[i] = in[i] * factor;
        sum += in[i];
    }
    sums[get_global_id(0)] = sum;
}
