foreach name : ['balance', 'edges', 'hashed', 'properties']
  test('route-' + name,
    executable('route-' + name, name + '.c', 'audit.c', dependencies: suite_dep),
    env: suite_env, timeout: 120)
endforeach
