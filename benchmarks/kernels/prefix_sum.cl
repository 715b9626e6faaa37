// Blelloch's exclusive scan, of two elements a work-item, within each group.
kernel void prefix_sum(global const uint *in, global uint *out, local uint *tree)
{
    int id = get_local_id(0), i = get_global_id(0), n = 2 * get_local_size(0);
    tree[2 * id] = in[2 * i];
    tree[2 * id + 1] = in[2 * i + 1];
    int offset = 1;
    for (int active = n >> 1; active > 0; active >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < active)
            tree[offset * (2 * id + 2) - 1] += tree[offset * (2 * id + 1) - 1];
        offset <<= 1;
    }
    if (id == 0)
        tree[n - 1] = 0;
    for (int active = 1; active < n; active <<= 1) {
        offset >>= 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < active) {
            int left = offset * (2 * id + 1) - 1, right = offset * (2 * id + 2) - 1;
            uint carried = tree[left];
            tree[left] = tree[right];
            tree[right] += carried;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[2 * i] = tree[2 * id];
    out[2 * i + 1] = tree[2 * id + 1];
}
