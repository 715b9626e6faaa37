#define KERNEL(name) kernel void name(global int *a, global int *b, local int *s, local int *t, int n)
#define ID ((int)get_global_id(0))
#define LID ((int)get_local_id(0))

void store_one_further(global int *to, int index)
{
    to[index + 1] = index; // out-of-bounds access: a
}
