// Each group sums its own stretch of the vectors, then folds neighbours together.
kernel void dot_product(global const float *a, global const float *b, global float *sums, int per_group)
{
    local float partial[128];
    int id = get_local_id(0), first = get_group_id(0) * per_group;
    float sum = 0.0f;
    for (int i = id; i < per_group; i += get_local_size(0))
        sum += a[first + i] * b[first + i];
    partial[id] = sum;
    for (int step = 1; step < get_local_size(0); step *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id % (2 * step) == 0)
            partial[id] += partial[id + step];
    }
    if (id == 0)
        sums[get_group_id(0)] = partial[0];
}
