native_sources += files('blame.c', 'ending.c', 'guard.c', 'identity.c', 'keys.c', 'load.c', 'past.c',
  'result.c', 'store.c', 'stored.c')
