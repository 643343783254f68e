native_sources += files('advice-facts.c', 'lessons.c', 'questions.c', 'result.c', 'settings.c',
  'split-plan.c', 'values.c')
