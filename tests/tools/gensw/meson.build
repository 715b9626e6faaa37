test('cli', executable('cli_test', 'cli_test.cpp', dependencies : [dep_cli, dep_unit]))
