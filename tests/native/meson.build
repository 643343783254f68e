check = dependency('check', include_type: 'system', required: false, disabler: true)
suite_dep = declare_dependency(sources: files('main.c'), include_directories: '.',
  dependencies: [core_dep, check])
# GLib's own allocator would hide leaks and overruns from the sanitizers.
suite_env = {'G_SLICE': 'always-malloc', 'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
  'BALLAST_STORED': meson.current_source_dir() / 'cli/stored',
  'BALLAST_FORMATS': meson.project_source_root() / 'tests/formats.json'}

subdir('cli')
subdir('metastore')
subdir('route')
subdir('read')
subdir('planner')
subdir('history')
subdir('split')
subdir('advise')
subdir('kernel')
