# Mesa includes this header by its path, and Meson generates a file only into the folder that declares it.
util_sources += custom_target(output : 'u_format_pack.h', command : [mesa_python, format_table, '--header'], capture : true)
