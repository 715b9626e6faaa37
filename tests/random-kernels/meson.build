host_builtins = custom_target(
  input : 'host/builtins.cl',
  output : 'builtins.o',
  command : [
    find_program('clang-15'), '-cl-std=CL1.2', '-cl-no-stdinc', '-include', 'opencl-c-base.h',
    '-O0', '-fPIC', '-fvisibility=default', '-w', '-c', '@INPUT@', '-o', '@OUTPUT@',
  ],
)
host_library = shared_module('host', 'host/work_items.c', host_builtins, dependencies : cpp.find_library('m'))
