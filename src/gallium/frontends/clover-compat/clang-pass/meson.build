clang_pass_header = import('fs').copyfile('opencl-c.h', install : true, install_dir : module_dir)

lib_clang_pass = shared_library(
  'gensw-clang-pass',
  'argument_info.cpp',
  'calls.cpp',
  'constant_arrays.cpp',
  'fold_branches.cpp',
  'loops.cpp',
  'memory_intrinsics.cpp',
  'odd_integers.cpp',
  'pipeline.cpp',
  'plugin.cpp',
  'spirv_form.cpp',
  'struct_casts.cpp',
  'symbols.cpp',
  'unroll_loops.cpp',
  'untranslatable.cpp',
  clang_pass_header,
  include_directories : include_directories('..'),
  dependencies : [dep_llvm, dep_util, dep_dl],
  link_args : '-Wl,-z,nodelete',
  install : true,
  install_dir : module_dir,
)

dep_clang_pass = declare_dependency(link_with : lib_clang_pass, include_directories : include_directories('..'))
