native_sources += files('advice-facts.c', 'moves.c', 'pieces.c', 'profile.c', 'request.c',
  'settings.c', 'split-plan.c')
