dep_trace_reader = declare_dependency(
  link_with : static_library(
    'gensw-trace-reader',
    'flows.cpp',
    'groups.cpp',
    'ids.cpp',
    'json_writer.cpp',
    'process_replay.cpp',
    'replay.cpp',
    'report.cpp',
    'spool_reader.cpp',
    'summary.cpp',
    dependencies : [dep_spool_format, dep_util, dep_json],
  ),
  dependencies : [dep_spool_format, dep_util],
)
