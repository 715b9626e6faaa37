trace_reader_sources = files(
  'flows.cpp',
  'groups.cpp',
  'ids.cpp',
  'json_writer.cpp',
  'process_replay.cpp',
  'replay.cpp',
  'report.cpp',
  'spool_reader.cpp',
  'summary.cpp',
)

dep_trace_reader = declare_dependency(
  link_with : static_library(
    'gensw-trace-reader',
    trace_reader_sources,
    dependencies : [dep_spool_format, dep_util, dep_json],
  ),
  dependencies : [dep_spool_format, dep_util],
)
