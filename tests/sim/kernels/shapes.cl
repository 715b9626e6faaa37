// Kernels with one plain trait each, for profiling and tuning. They take any multiple of 64 work-items.
#include "helpers.h"

float spin(float x)
{
    for (int i = 0; i < 200; i++)
        x = x * 0.5f + 1;
    return x;
}

KERNEL(copy)
{
    a[ID] = b[ID];
}

KERNEL(whereabouts)
{
    a[ID] = ID * 3 + get_group_id(0) * 5 + get_num_groups(0) + (int)spin(b[ID]);
}

KERNEL(one_lane_in_sixteen)
{
    if (b[ID] % 16 == 0)
        a[ID] = spin(ID); // the busy line
}

KERNEL(strided)
{
    a[ID] = b[ID * 16 % n + ID * 16 / n]; /* </table><script>document.title = 'taken'</script> */
}

KERNEL(one_bank)
{
    local int rows[16][16];
    rows[LID][0] = ID;
    barrier(CLK_LOCAL_MEM_FENCE);
    a[ID] = rows[15 - LID][0];
}

KERNEL(accumulate)
{
    a[ID] += b[ID] + 1;
}

KERNEL(mirror_in_group)
{
    s[LID] = b[ID];
    barrier(CLK_LOCAL_MEM_FENCE);
    a[ID] = s[get_local_size(0) - 1 - LID];
}
