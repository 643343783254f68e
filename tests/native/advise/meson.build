foreach name : ['quoting', 'requests', 'stored']
  test('advise-' + name,
    executable('advise-' + name, name + '.c', '../planner/scene.c', link_with: metastore_fakes,
      dependencies: suite_dep),
    env: suite_env, timeout: 120)
endforeach
