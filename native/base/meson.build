native_sources += files('error.c', 'json.c', 'lines.c', 'quote.c', 'text.c')
