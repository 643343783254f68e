native_sources += files('error.c', 'json.c', 'settings.c', 'text.c')
