kernel void count_matches(global const float *values, global int *count, float threshold)
{
    if (values[get_global_id(0)] > threshold)
        atomic_add(count, 1);
}
