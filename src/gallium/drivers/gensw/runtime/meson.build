dep_runtime = declare_dependency(
  link_with : static_library(
    'runtime',
    files('cpu_kernel.cpp', 'dispatch.cpp', 'kernel.cpp', 'listing.cpp', 'scratch.cpp', 'variant.cpp'),
    dependencies : [dep_jit, dep_tgsi, dep_trace],
  ),
  dependencies : [dep_jit, dep_tgsi, dep_trace],
)
