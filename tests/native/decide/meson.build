foreach name : ['settings', 'balance', 'guardrails', 'requests']
  test('decide-' + name,
    executable('decide-' + name, name + '.c', 'scene.c', dependencies: suite_dep),
    env: suite_env, timeout: 120)
endforeach
