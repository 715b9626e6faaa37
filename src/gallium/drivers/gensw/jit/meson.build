dep_jit = declare_dependency(
  link_with : static_library(
    'jit',
    files(
      'access.cpp',
      'arithmetic.cpp',
      'atomics.cpp',
      'backend.cpp',
      'emitter.cpp',
      'flow.cpp',
      'groups.cpp',
      'loader.cpp',
      'operations.cpp',
      'reads.cpp',
      'registers.cpp',
      'sends.cpp',
      'shuffles.cpp',
      'target.cpp',
      'writes.cpp',
    ),
    dependencies : [dep_passes, dep_llvm, dep_dl],
  ),
  dependencies : dep_passes,
)
