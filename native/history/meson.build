native_sources += files('guard.c', 'identity.c', 'keys.c', 'past.c', 'result.c', 'store.c')
