# One library a folder, in dependency order: a folder uses only folders above it.
inc_driver = include_directories('.')

subdir('util')
subdir('eu')
subdir('passes')
subdir('jit')
subdir('trace')
subdir('sim')
subdir('tgsi')
subdir('nir')
subdir('runtime')
subdir('pipe')
