kernel void histogram_global(global const uint *keys, global uint *histogram, uint bins)
{
    atomic_inc(&histogram[keys[get_global_id(0)] % bins]);
}
