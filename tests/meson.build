subdir('support')
subdir('tools')
subdir('examples')
subdir('images')
