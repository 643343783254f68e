# It travels to the workers inside the jar.
kernel_core = static_library('ballast-kernel-core', 'block.c', 'column.c', 'sketch.c', 'sort.c',
  'span.c', 'summary.c', pic: true, gnu_symbol_visibility: 'hidden')
kernel_dep = declare_dependency(link_with: kernel_core, include_directories: '..')
kernel = shared_library('ballast-kernel', 'jni.c', c_args: jni_includes, link_with: kernel_core,
  link_args: ['-Wl,--version-script=' + exports, '-s'], link_depends: exports,
  build_by_default: plain)
