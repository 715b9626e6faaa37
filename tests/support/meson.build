dep_cmocka = dependency('cmocka')
dep_unit = declare_dependency(
  link_with : static_library('unit', 'unit.cpp', include_directories : '..', dependencies : dep_cmocka),
  include_directories : include_directories('..'),
  dependencies : dep_cmocka,
)

# For tests that go through Clover.
dep_unit_opencl = declare_dependency(
  link_with : static_library('unit_opencl', 'opencl.cpp', include_directories : '..', dependencies : dep_opencl),
  dependencies : [dep_unit, dep_opencl],
)
