native_sources = []
subdir('model')
subdir('metastore')
subdir('estimate')
subdir('route')
subdir('split')
subdir('advise')
subdir('decide')

core = static_library('ballast-core', native_sources, pic: true,
  dependencies: [headers, thrift_dep])
core_dep = declare_dependency(link_with: core, include_directories: '.',
  dependencies: [libraries, thrift_dep])

subdir('link')
subdir('cli')
subdir('jni')
