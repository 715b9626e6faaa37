test('cli', executable('cli_test', 'cli_test.cpp', dependencies : [dep_cli, dep_unit]))
test('manual', find_program('manual_test.sh'), args : gensw_command)
