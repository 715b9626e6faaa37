test('pipe', executable('test-pipe', 'client.cpp', 'launch.cpp', 'resources.cpp', dependencies : [dep_unit, dep_pipe]), env : test_env)
