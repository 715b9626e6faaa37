test('sobel-pictures', executable('sobel', 'sobel.cpp', dependencies : [dep_unit, dep_sobel]))
