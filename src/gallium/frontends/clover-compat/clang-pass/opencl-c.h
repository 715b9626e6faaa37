// Clover includes a file of this name in every program. Clang's own declares every overload of every built-in
// function, and takes longer to parse than most programs take to build. With -fdeclare-opencl-builtins Clang
// declares them on demand, so the types and macros are enough.
#pragma once
#pragma clang system_header

#include <opencl-c-base.h>

// For a SPIR target Clang announces all that it knows. A program must see only what the device has; the
// built-in functions of an extension go with its macro.
#undef __opencl_c_atomic_order_acq_rel
#undef __opencl_c_atomic_order_seq_cst
#undef __opencl_c_atomic_scope_all_devices
#undef __opencl_c_atomic_scope_device
#undef __opencl_c_ext_fp16_global_atomic_add
#undef __opencl_c_ext_fp16_global_atomic_load_store
#undef __opencl_c_ext_fp16_global_atomic_min_max
#undef __opencl_c_ext_fp16_local_atomic_add
#undef __opencl_c_ext_fp16_local_atomic_load_store
#undef __opencl_c_ext_fp16_local_atomic_min_max
#undef __opencl_c_ext_fp32_global_atomic_add
#undef __opencl_c_ext_fp32_global_atomic_min_max
#undef __opencl_c_ext_fp32_local_atomic_add
#undef __opencl_c_ext_fp32_local_atomic_min_max
#undef __opencl_c_ext_fp64_global_atomic_add
#undef __opencl_c_ext_fp64_global_atomic_min_max
#undef __opencl_c_ext_fp64_local_atomic_add
#undef __opencl_c_ext_fp64_local_atomic_min_max
#undef __opencl_c_integer_dot_product_input_4x8bit
#undef __opencl_c_integer_dot_product_input_4x8bit_packed
#undef __opencl_c_read_write_images
#undef __opencl_c_work_group_collective_functions
#undef __opencl_subgroup_builtins
#undef cl_amd_media_ops
#undef cl_amd_media_ops2
#undef cl_arm_integer_dot_product_accumulate_int16
#undef cl_arm_integer_dot_product_accumulate_int8
#undef cl_arm_integer_dot_product_accumulate_saturate_int8
#undef cl_arm_integer_dot_product_int8
#undef cl_ext_float_atomics
#undef cl_intel_device_side_avc_motion_estimation
#undef cl_intel_subgroups
#undef cl_intel_subgroups_short
#undef cl_khr_depth_images
#undef cl_khr_extended_bit_ops
#undef cl_khr_gl_msaa_sharing
#undef cl_khr_integer_dot_product
#undef cl_khr_mipmap_image
#undef cl_khr_mipmap_image_writes
#undef cl_khr_srgb_image_writes
#undef cl_khr_subgroup_ballot
#undef cl_khr_subgroup_clustered_reduce
#undef cl_khr_subgroup_extended_types
#undef cl_khr_subgroup_non_uniform_arithmetic
#undef cl_khr_subgroup_non_uniform_vote
#undef cl_khr_subgroup_rotate
#undef cl_khr_subgroup_shuffle
#undef cl_khr_subgroup_shuffle_relative
#undef cl_khr_subgroups
#undef cles_khr_int64

#ifdef __GENSW_ALL_DECLARATIONS
#include_next <opencl-c.h>
#undef cl_khr_depth_images
#endif
