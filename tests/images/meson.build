test('texel-formats', executable('test-texel-formats', 'texel_formats.cpp', dependencies : [dep_unit, dep_eu, dep_mesa_util]))
test(
  'images',
  executable('test-images', 'images.cpp', 'picture.cpp', dependencies : [dep_unit_opencl, util_base]),
  env : test_env,
  depends : test_depends,
  timeout : 300,
)
