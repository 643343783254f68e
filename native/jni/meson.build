java_home = fs.parent(fs.parent(run_command('readlink', '-f', find_program('javac').full_path(),
  check: true).stdout().strip()))
jni_includes = ['-isystem', java_home / 'include', '-isystem', java_home / 'include/linux']
exports = meson.current_source_dir() / 'exports.map'

# Without nodelete, a thread that ends after an unload calls GLib's freed destructor.
# A sanitizer's runtime is not in the library, so only a plain build can forbid undefined symbols.
shared_library('ballast', 'bridge.c',
  c_args: jni_includes,
  dependencies: standalone_dep,
  link_args: ['-Wl,--version-script=' + exports, '-Wl,-z,nodelete'],
  link_depends: exports,
  build_by_default: plain, install: plain, install_dir: auxlib)
