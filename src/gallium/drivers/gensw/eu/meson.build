dep_eu = declare_dependency(
  link_with : static_library(
    'eu',
    files('evaluate.cpp', 'parse.cpp', 'print.cpp', 'validate.cpp'),
    dependencies : dep_util,
  ),
  dependencies : dep_util,
)
