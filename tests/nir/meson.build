test(
  'nir',
  executable('nir_test', 'arithmetic.cpp', 'structure.cpp', dependencies : dep_unit_opencl, override_options : 'optimization=0'),
  env : test_env,
  depends : test_depends,
  timeout : 120,
)
