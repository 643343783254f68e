native_sources += files()
