native_sources += files('balance.c', 'decide.c', 'decision.c', 'directions.c', 'guardrails.c', 'lines.c', 'lists.c',
  'predict.c', 'reply.c', 'reshape.c', 'unsort.c', 'tape.c')
