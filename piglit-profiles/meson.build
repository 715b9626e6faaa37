test('piglit-quick', find_program('run'), args : 'quick', env : test_env, depends : test_depends, timeout : 600, is_parallel : false)
