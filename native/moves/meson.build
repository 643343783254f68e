native_sources += files('directions.c', 'edits.c', 'move.c', 'tested.c',
  'batch.c', 'lanes.c',
  'route.c', 'skip-merge.c', 'sort.c', 'split.c')
