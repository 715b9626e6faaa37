piglit_runner = find_program('run')
test('piglit-quick', piglit_runner, args : 'quick', env : test_env, depends : test_depends, timeout : 600, is_parallel : false)
