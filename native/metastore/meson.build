native_sources += files('column-stats.c', 'counts.c', 'metastore.c', 'protocol.c', 'socket.c',
  'table.c', 'transport.c')
