native_sources += files('error.c', 'json.c', 'profile.c', 'request.c', 'settings.c', 'text.c')
