# Without the option they are still compiled, so that they do not rot.
foreach name : ['request', 'metastore', 'sketch', 'log']
  harness = static_library('harness-' + name, name + '.c', c_args: '-D_GNU_SOURCE',
    dependencies: core_dep)
  if get_option('fuzz')
    executable(name, link_whole: harness, link_with: commands, link_args: '-fsanitize=fuzzer',
      dependencies: [core_dep, zlib])
  endif
endforeach
