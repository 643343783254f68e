native_sources += files('profile.c', 'request.c', 'settings.c')
