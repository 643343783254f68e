native_sources += files('column-counts.c', 'estimate.c', 'facts.c', 'histogram.c', 'history.c',
  'kll.c', 'mapping.c', 'null-count.c', 'recent-loads.c', 'sample.c', 'source-partitions.c',
  'target-partitions.c')
