native_sources += files('change.c', 'condition.c', 'counters.c', 'cut.c', 'gain.c', 'key.c', 'pruning.c',
  'ranges.c', 'split.c', 'statement.c', 'swap.c')
