/*!
[config]
name: volatile-private-array-accessed-as-vectors

[test]
name: a vector is stored across elements
kernel_name: store
arg_out: 0 buffer int[3] 0 28 46
arg_in: 1 buffer int2[1] 28 46

[test]
name: a vector is loaded across elements
kernel_name: load
arg_out: 0 buffer float3[2] 1 2 3  5 6 7
arg_in: 1 buffer ushort[7] 0x3c00 0x4000 0x4200 0x4400 0x4500 0x4600 0x4700
!*/

/* The volatile accesses keep the array in memory, where the optimiser may retype part of it as a vector. */
kernel void store(global int *out, global int2 *in)
{
	volatile int array[3];
	for (int i = 0; i < 3; i++)
		array[i] = 0;
	vstore2(in[0], 0, (private int *)array + 1);
	for (int i = 0; i < 3; i++)
		out[i] = array[i];
}

kernel void load(global float3 *out, global ushort *in)
{
	volatile ushort array[7];
	for (int i = 0; i < 7; i++)
		array[i] = in[i];
	out[0] = vloada_half3(0, (private half *)array);
	out[1] = vloada_half3(1, (private half *)array);
}
