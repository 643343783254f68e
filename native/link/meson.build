# Everything but libc is linked in, so that one file serves, and nothing clashes with the server's
# own libraries. PKG_CONFIG_PATH chooses the copies.
archives = []
foreach name, package : {'thrift_c_glib': 'thrift_c_glib', 'gobject-2.0': 'gobject-2.0',
    'glib-2.0': 'glib-2.0', 'json-c': 'json-c', 'ffi_pic': 'libffi', 'pcre2-8': 'libpcre2-8', 'z': 'zlib'}
  archives += cc.find_library(name, static: true, dirs: dependency(package).get_variable('libdir'))
endforeach

link_args = ['-Wl,--gc-sections', '-pthread', '-lm']
old_glibc = static_library('old-glibc', 'old-glibc.c', pic: true, c_args: '-D_DEFAULT_SOURCE')
sysroot = get_option('sysroot')
if sysroot != ''
  link_args += ['--sysroot=' + sysroot, '-B' + sysroot / 'usr/lib64', '-L' + sysroot / 'usr/lib64']
endif

standalone_dep = declare_dependency(include_directories: '..', link_with: core,
  link_whole: sysroot == '' ? [] : old_glibc, link_args: link_args,
  dependencies: [headers, thrift_dep, archives])
