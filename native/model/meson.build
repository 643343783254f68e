native_sources += files('error.c')
