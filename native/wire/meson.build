native_sources += files('lessons.c', 'questions.c', 'result.c', 'settings.c', 'split-plan.c', 'values.c')
