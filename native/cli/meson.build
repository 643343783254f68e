# The style sheet becomes a C string, so that the command is one file.
css = import('fs').read('report/page.css').replace('\\', '\\\\').replace('\n', '\\n')
css_header = configuration_data()
css_header.set_quoted('BALLAST_PAGE_CSS', css)
configure_file(output: 'page-css.h', configuration: css_header)

zlib = dependency('zlib', include_type: 'system')
minizip = dependency('minizip', include_type: 'system')
commands = static_library('commands', 'command.c', 'connection.c', 'java.c', 'text.c',
  'survey.c', 'survey/prospect.c', 'survey/walk.c', 'verify.c',
  'check.c', 'check/auxpath.c', 'check/files.c', 'check/findings.c', 'check/hooks.c',
  'check/jar.c', 'check/library.c', 'check/logging.c', 'check/settings.c', 'check/site.c',
  'report.c', 'report/chart.c', 'report/data.c', 'report/filter.c', 'report/html.c',
  'report/log.c', 'report/markup.c', 'report/phrases.c', 'report/record.c',
  'report/statements.c', 'report/summary.c', 'report/tables.c', 'report/terminal.c',
  'report/time-data.c', 'report/time-html.c', 'report/time-terminal.c',
  'replay.c', 'table.c', 'table/relay.c', 'table/sizes.c', 'table/views.c',
  c_args: '-D_GNU_SOURCE', # memmem, realpath, strcasestr
  dependencies: [headers, thrift_dep], include_directories: '..')
cli = executable('ballast', 'main.c', link_with: commands,
  dependencies: [cc.find_library('minizip', static: true, dirs: minizip.get_variable('libdir')),
    plain ? standalone_dep : [core_dep, zlib]], install: true)
