native_sources = []
subdir('model')
subdir('metastore')
subdir('route')

core = static_library('ballast-core', native_sources, pic: true,
  dependencies: [libraries, thrift_dep])
core_dep = declare_dependency(link_with: core, include_directories: '.',
  dependencies: [libraries, thrift_dep])

subdir('cli')
