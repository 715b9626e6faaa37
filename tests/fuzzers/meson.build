# Only with Clang; see src/gallium/docs/workbench.md.
if cpp.get_id() == 'clang'
  foreach name, dependency : {'tgsi_text' : dep_tgsi, 'eu_text' : dep_eu}
    executable(name, name + '.cpp', dependencies : dependency, link_args : '-fsanitize=fuzzer', build_by_default : false)
  endforeach
endif
