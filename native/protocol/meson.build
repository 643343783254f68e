native_sources += files('analyzer.c', 'edits.c', 'launch.c', 'legacy.c', 'lists.c', 'memo.c',
  'outlook.c', 'overflow.c', 'protocol.c', 'recall.c', 'record.c', 'remarks.c', 'remember.c', 'run.c',
  'saving.c', 'screen.c', 'tape.c', 'weighing.c')
