test('eu', executable('eu_test', 'text.cpp', dependencies : [dep_eu, dep_unit]))
