# Khronos's C++ bindings, held to the calls that every driver has.
dep_opencl_hpp = declare_dependency(
  dependencies : dependency('OpenCL'),
  compile_args : [
    '-DCL_HPP_ENABLE_EXCEPTIONS',
    '-DCL_HPP_MINIMUM_OPENCL_VERSION=110',
    '-DCL_HPP_TARGET_OPENCL_VERSION=120',
  ],
)

subdir('sobel')

frames_example = executable('frames', 'frames/main.cpp', dependencies : [dep_opencl_hpp, dep_ittnotify])

black_pixels = executable('black-pixels', 'black-pixels/main.cpp', dependencies : dep_opencl_hpp)
