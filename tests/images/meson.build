test('texel-formats', executable('test-texel-formats', 'texel_formats.cpp', dependencies : [dep_unit, dep_eu, dep_mesa_util]))
