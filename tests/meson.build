subdir('support')
subdir('tools')
subdir('examples')
