// The cheapest way down a grid of costs, within each group's columns: one barrier pair a row.
kernel void pathfinder(global const int *costs, global int *totals, local int *previous, int rows)
{
    int id = get_local_id(0), last = get_local_size(0) - 1;
    int column = get_global_id(0), columns = get_global_size(0);
    int total = 0;
    for (int row = 0; row < rows; row++) {
        previous[id] = total;
        barrier(CLK_LOCAL_MEM_FENCE);
        int left = previous[id > 0 ? id - 1 : 0], right = previous[id < last ? id + 1 : last];
        total = min(total, min(left, right)) + costs[row * columns + column];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    totals[column] = total;
}
