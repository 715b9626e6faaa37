// Sorts each group's keys.
kernel void bitonic_sort(global const uint *in, global uint *out, local uint *keys)
{
    size_t id = get_local_id(0), n = get_local_size(0);
    keys[id] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t length = 2; length <= n; length <<= 1)
        for (size_t gap = length >> 1; gap > 0; gap >>= 1) {
            size_t partner = id ^ gap;
            if (partner > id) {
                uint a = keys[id], b = keys[partner];
                if ((a > b) == ((id & length) == 0)) {
                    keys[id] = b;
                    keys[partner] = a;
                }
            }
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    out[get_global_id(0)] = keys[id];
}
