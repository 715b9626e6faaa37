test('cli', executable('cli_test', 'cli_test.cpp', dependencies : [dep_cli, dep_unit]))
test('manual', find_program('manual_test.sh'), args : gensw_command)
test(
  'workbench',
  find_program('python3'),
  args : [files('workbench_test.py'), gensw_command],
  env : test_env,
  depends : test_depends,
  timeout : 300,
)
