lib_trace = static_library('gensw-trace', 'launch.cpp', 'markers.cpp', 'timeline.cpp', dependencies : [dep_util, dep_ittnotify])
dep_trace = declare_dependency(
  link_with : lib_trace,
  dependencies : [dep_util, dep_ittnotify.partial_dependency(link_args : true, links : true)],
)
