java_home = fs.parent(fs.parent(run_command('readlink', '-f', find_program('javac').full_path(),
  check: true).stdout().strip()))
exports = meson.current_source_dir() / 'exports.map'

# Everything but libc is linked in, so that one file serves, and nothing clashes with the server's
# own libraries. Without nodelete, a thread that ends after an unload calls GLib's freed destructor.
# A sanitizer's runtime is not in the library, so only a plain build can forbid undefined symbols.
library = shared_library('ballast', 'bridge.c',
  c_args: ['-isystem', java_home / 'include', '-isystem', java_home / 'include/linux'],
  include_directories: '..',
  dependencies: [headers, thrift_dep],
  link_with: core,
  link_args: ['-Wl,--version-script=' + exports, '-Wl,-z,nodelete', '-Wl,--gc-sections',
    '-Wl,-Bstatic', '-lthrift_c_glib', '-lgobject-2.0', '-lglib-2.0', '-ljson-c', '-lffi_pic',
    '-lpcre2-8', '-Wl,-Bdynamic', '-lm', '-pthread'],
  link_depends: exports,
  build_by_default: get_option('b_sanitize') == 'none',
  install: get_option('b_sanitize') == 'none')
