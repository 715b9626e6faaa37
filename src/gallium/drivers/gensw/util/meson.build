dep_util = declare_dependency(include_directories : inc_driver, dependencies : [dep_fmt, dep_threads])
