stand_in = shared_module('stand-in', 'stand-in.c')
cli_env = suite_env + {
  'BALLAST_COMMAND': cli.full_path(),
  'BALLAST_STAND_IN': stand_in.full_path(),
  'BALLAST_CONF': meson.project_source_root() / 'conf',
}

foreach name, helpers : {
  'dispatch': [],
  'check-conf': ['installation.c'],
  'check-files': ['installation.c'],
  'replay': [],
  'report-input': [],
  'report-content': [],
  'report-time': [],
  'table': ['../metastore/fake.c', '../metastore/wire.c', '../../../native/cli/table/sizes.c',
    '../../../native/cli/text.c'],
}
  test('cli-' + name,
    executable('cli-' + name, name + '.c', 'spawn.c', helpers, dependencies: [suite_dep, zlib]),
    env: cli_env, depends: [cli, stand_in], timeout: 120)
endforeach
