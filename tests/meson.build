subdir('support')
subdir('tools')
