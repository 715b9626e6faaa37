test('kernels', find_program('run'), env : test_env, depends : test_depends, timeout : 120)
