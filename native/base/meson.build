native_sources += files('dates.c', 'error.c', 'json.c', 'lines.c', 'quote.c', 'text.c')
