native_sources += files('allowance.c', 'column-counts.c', 'estimate.c', 'facts.c', 'groups.c', 'histogram.c',
  'kll.c', 'last-run.c', 'mapping.c', 'null-count.c', 'recent-loads.c', 'sample.c',
  'source-partitions.c', 'target.c', 'target-partitions.c')
