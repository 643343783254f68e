native_sources += files('error.c', 'json.c', 'profile.c', 'quote.c', 'request.c',
  'settings.c', 'text.c')
