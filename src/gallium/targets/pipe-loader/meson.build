pipe_module = shared_module(
  'pipe_swrast',
  'descriptor.cpp', 'environment.cpp', 'loaded_object.cpp', 'stock_module.cpp',
  name_prefix : '',
  dependencies : [dep_pipe, dep_clover_setup, mesa_nir_headers, dep_dl],
  link_args : [
    '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
    '-Wl,--gc-sections', '-Wl,--no-undefined',
    # Worker threads and the application's exit handlers may outlive Clover's dlclose.
    '-Wl,-z,nodelete',
  ],
  link_depends : 'exports.map',
  install : true,
  install_dir : module_dir,
  # The second serves a link to the module from Mesa's gallium-pipe folder, since $ORIGIN follows no link.
  install_rpath : '$ORIGIN:$ORIGIN/../gensw',
  build_rpath : '$ORIGIN/../gensw',
)

# The module and the layer find each other side by side, as when installed.
layer_link = custom_target(
  input : cl_layer,
  output : 'gensw-layer.so',
  command : ['ln', '--symbolic', '--relative', '--force', '@INPUT@', '@OUTPUT@'],
  build_by_default : true,
)

gensw_variables = {
  'GALLIUM_DRIVER' : 'gensw',
  'GALLIUM_PIPE_SEARCH_DIR' : meson.current_build_dir(),
  'OCL_ICD_VENDORS' : '/etc/OpenCL/vendors/mesa.icd',
}
meson.add_devenv(gensw_variables)

# For every test that runs the driver. Tests leave the user's cache alone.
test_env = environment(gensw_variables + {'XDG_CACHE_HOME' : meson.project_build_root() / 'test-cache'})
test_depends = [pipe_module, layer_link]
