native_sources += files('candidate.c', 'guardrails.c', 'job.c', 'predict.c', 'price.c')
