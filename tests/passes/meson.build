test(
  'passes',
  executable(
    'passes_test',
    files('addresses.cpp', 'barriers.cpp', 'clean_up.cpp', 'shapes.cpp'),
    dependencies : [dep_passes, dep_unit],
    override_options : 'optimization=0',
  ),
)
