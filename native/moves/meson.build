native_sources += files('directions.c', 'edits.c', 'move.c',
  'merge.c', 'route.c', 'skip-merge.c', 'sort.c', 'split.c', 'unsort.c')
