subdir('itt-collector')
subdir('trace-reader')
subdir('gensw')
