foreach name : ['block', 'sort', 'summary']
  test('kernel-' + name,
    executable('kernel-' + name, name + '.c', 'rows.c', dependencies: [suite_dep, kernel_dep]),
    env: suite_env, timeout: 120)
endforeach
