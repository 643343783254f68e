threads = dependency('threads')
metastore_fakes = static_library('metastore-fakes', 'fake.c', 'wire.c',
  include_directories: '..', dependencies: [core_dep, check])

foreach name : ['cold', 'faults', 'kll', 'limits', 'replies', 'socket']
  test('metastore-' + name,
    executable('metastore-' + name, name + '.c', link_with: metastore_fakes,
      dependencies: [suite_dep, threads]),
    env: suite_env, timeout: 120)
endforeach

# MetastoreSocketTest runs this against a real metastore.
executable('metastore-probe', 'probe.c', dependencies: core_dep)
