native_sources += files('split.c')
