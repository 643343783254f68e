foreach name : ['columns', 'outline', 'requests', 'shuffle']
  test('read-' + name, executable('read-' + name, name + '.c', dependencies: suite_dep),
    env: suite_env, timeout: 120)
endforeach
