# What the driver calls to switch the mends on. Whoever links it needs install_rpath : '$ORIGIN'.
dep_clover_setup = declare_dependency(
  link_with : static_library(
    'clover-setup', 'clang_options.cpp', 'empty_libclc.cpp',
    dependencies : [dep_clang_pass, dep_mesa_nir, dependency('libzstd')],
    pic : true,
  ),
  dependencies : dep_clang_pass,
)
