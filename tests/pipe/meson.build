test(
  'pipe',
  executable(
    'test-pipe',
    files('allocations.cpp', 'client.cpp', 'images.cpp', 'launch.cpp', 'resources.cpp'),
    dependencies : [dep_unit, dep_pipe, dep_drm_headers],
  ),
  env : test_env,
)
