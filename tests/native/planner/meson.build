foreach name : ['settings', 'balance', 'guardrails', 'requests', 'candidates', 'moves', 'lanes',
  'tested']
  test('planner-' + name,
    executable('planner-' + name, name + '.c', 'scene.c', dependencies: suite_dep),
    env: suite_env, timeout: 120)
endforeach
