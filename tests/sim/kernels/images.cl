/*!
[config]
dimensions: 2
global_size: 64 64 0
local_size: 16 4 0

[test]
kernel_name: sampled
arg_in: 0 image uchar4 repeat 255 image_type 2d image_width 64 image_height 64 image_channel_order RGBA image_channel_data_type UNORM_INT8
arg_out: 1 buffer float[4096] repeat 1.0

[test]
kernel_name: fetched_past_the_edge
arg_in: 0 image uchar4 repeat 0 image_type 2d image_width 64 image_height 64 image_channel_order RGBA image_channel_data_type UNORM_INT8
arg_out: 1 buffer float[4096] repeat 0.0
!*/
#define AT (int2)(get_global_id(0), get_global_id(1))

kernel void sampled(read_only image2d_t image, global float *out)
{
    const sampler_t to_edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    out[AT.y * 64 + AT.x] = read_imagef(image, to_edge, AT + (int2)(0, AT.y == 63)).x;
}

kernel void fetched_past_the_edge(read_only image2d_t image, global float *out)
{
    out[AT.y * 64 + AT.x] = read_imagef(image, AT + (int2)(0, 1)).x;
}
