native_sources += files('account.c', 'choice.c', 'decision.c', 'figures.c')
