native_sources += files('cut.c', 'hashed.c', 'heap.c', 'improve.c', 'layout.c', 'pack.c', 'route.c')
