subdir('gensw')
subdir('trace')
