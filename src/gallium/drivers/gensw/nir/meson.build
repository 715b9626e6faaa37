dep_nir = declare_dependency(
  link_with : static_library('nir', 'options.cpp', dependencies : [dep_tgsi, dep_mesa_nir]),
  dependencies : dep_tgsi,
)
