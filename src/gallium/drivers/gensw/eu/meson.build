dep_eu = declare_dependency(
  link_with : static_library(
    'eu',
    files('evaluate.cpp', 'parse.cpp', 'print.cpp', 'validate.cpp'),
    files('evaluate_image.cpp', 'image_binding.cpp', 'texel_format.cpp'),
    dependencies : [dep_util, dep_mesa_util],
  ),
  dependencies : dep_util,
)
