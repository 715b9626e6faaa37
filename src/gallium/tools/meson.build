subdir('gensw')
