native_sources += files('kll.c')
