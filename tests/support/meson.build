dep_cmocka = dependency('cmocka')
dep_unit = declare_dependency(
  link_with : static_library('unit', 'unit.cpp', dependencies : dep_cmocka),
  include_directories : include_directories('..'),
  dependencies : dep_cmocka,
)
