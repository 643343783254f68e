native_sources += files('candidate.c', 'fit.c', 'guardrails.c', 'job.c', 'predict.c', 'price.c',
  'room.c')
