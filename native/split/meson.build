native_sources += files('change.c', 'condition.c', 'counters.c', 'cut.c', 'key.c', 'pruning.c',
  'ranges.c', 'split.c', 'statement.c')
