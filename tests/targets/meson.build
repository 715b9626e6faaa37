test('pipe-loader', find_program('/usr/bin/python3'), args : files('pipe_loader.py'), env : test_env, depends : test_depends)
