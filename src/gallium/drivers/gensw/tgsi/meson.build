dep_tgsi = declare_dependency(
  link_with : static_library('tgsi', 'shader.cpp', dependencies : [dep_util, dep_mesa_tgsi]),
  dependencies : [dep_util, dep_mesa_tgsi],
)
