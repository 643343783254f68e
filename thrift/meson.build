thrift_generated = custom_target('metastore-client',
  input: 'metastore.thrift',
  output: ['hms_metastore.h', 'hms_metastore_types.h', 'hms_metastore.c', 'hms_metastore_types.c'],
  command: [find_program('generate.sh'), find_program('thrift'), '@INPUT@', '@OUTDIR@'])

# A library of its own, so that only generated code is exempt from warnings.
thrift_client = static_library('ballast-thrift', thrift_generated, pic: true, c_args: '-w',
  dependencies: headers)
thrift_dep = declare_dependency(link_with: thrift_client, include_directories: '.',
  sources: [thrift_generated[0], thrift_generated[1]])
