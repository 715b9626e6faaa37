# ittnotify's static part: the system's, or else the copy in oneTBB's source.
lib_ittnotify = cpp.find_library('ittnotify', has_headers : 'ittnotify.h', required : false)

if lib_ittnotify.found()
  dep_ittnotify = declare_dependency(
    dependencies : [lib_ittnotify, dep_dl, dep_threads],
    link_args : '-Wl,--exclude-libs,libittnotify.a',
  )
else
  ittnotify_dir = '../sources/oneTBB-2021.8.0/src/tbb/tools_api'
  dep_ittnotify = declare_dependency(
    link_with : static_library('ittnotify', ittnotify_dir / 'ittnotify_static.c', c_args : '-w'),
    include_directories : include_directories(ittnotify_dir, is_system : true),
    dependencies : [dep_dl, dep_threads],
  )
endif
