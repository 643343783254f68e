native_sources += files('advise.c')
