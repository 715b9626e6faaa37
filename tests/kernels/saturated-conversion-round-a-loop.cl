/*!
[config]
name: saturated-conversion-round-a-loop
kernel_name: k

[test]
name: the last iteration's conversions
dimensions: 1
global_size: 3 0 0
arg_in: 0 buffer float[3] 2.5 300.0 -7.0
arg_out: 1 buffer int[3] 3 293 0
!*/

/* The SPIR-V translator loses the decoration of a conversion that feeds a loop's phi. */
kernel void k(global const float *in, global int *out)
{
	uchar2 saturated = 0;
	int rounded = 0;
	for (size_t i = 0; i <= get_global_id(0); i++) {
		saturated = convert_uchar2_sat((float2)(in[i]));
		rounded = convert_int_rtp(in[i] / 8);
	}
	out[get_global_id(0)] = saturated.y + rounded;
}
