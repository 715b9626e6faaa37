kernel void reduce_sum(global const int *in, global int *sums, local int *scratch, uint n)
{
    uint id = get_local_id(0), i = get_global_id(0);
    scratch[id] = i < n ? in[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint step = get_local_size(0) / 2; step > 0; step >>= 1) {
        if (id < step)
            scratch[id] += scratch[id + step];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (id == 0)
        sums[get_group_id(0)] = scratch[0];
}
