foreach name : ['cut', 'keys', 'plans', 'swap', 'total']
  test('split-' + name,
    executable('split-' + name, name + '.c', '../planner/scene.c', dependencies: suite_dep),
    env: suite_env, timeout: 120)
endforeach
