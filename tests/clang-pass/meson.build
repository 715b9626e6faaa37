clang_tools = {'CLANG' : llvm_bindir / 'clang', 'PLUGIN' : lib_clang_pass.full_path()}
commands = static_library('commands', 'commands.cpp')

test(
  'clang-pass-optimization',
  executable('test-optimization', 'optimization.cpp', link_with : commands, dependencies : [dep_unit, dep_clover_setup, dep_mesa_util]),
  env : clang_tools,
)

clang_pass_test_env = test_env
clang_pass_test_env.set('CLANG', clang_tools['CLANG'])
test(
  'clang-pass',
  executable(
    'test-clang-pass',
    'conversions.cpp', 'language.cpp', 'math.cpp', 'math_functions.cpp', 'numbers.cpp', 'programs.cpp', 'spirv.cpp',
    cpp_args : '-fno-strict-aliasing',
    link_with : commands,
    dependencies : [dep_unit_opencl, dep_clang_pass, dep_fmt],
  ),
  env : clang_pass_test_env,
  depends : [test_depends, spirv_round_trip],
  timeout : 300,
)
