# shellcheck shell=bash
# Linters, tests and figures.

# Prints the project's files that match the given name patterns.
sources() {
    local pattern
    for pattern in "$@"; do
        find "$ROOT"/{native,thrift,java-bridge,tests,scripts} -name "$pattern"
    done
}

build_sanitized() {
    build_native sanitized -Db_sanitize=address,undefined
}

lint() {
    need_toolchain
    need_packages clang-format clang-tidy shellcheck checkstyle
    build_sanitized
    say "shellcheck"
    (cd "$ROOT" && sources '*.sh' | xargs -d '\n' shellcheck -x dev .ci/run)
    say "clang-format"
    sources '*.[ch]' | xargs -d '\n' clang-format --dry-run --Werror
    say "checkstyle"
    sources '*.java' | quietly xargs -d '\n' checkstyle -c "$ROOT/checkstyle.xml"
    say "clang-tidy"
    sources '*.c' | quietly xargs -d '\n' -n 8 -P "$(nproc)" clang-tidy --quiet -p "$BUILD/sanitized"
}

test_all() {
    lint
    say "Check suites, under ASan and UBSan"
    meson test -C "$BUILD/sanitized" --print-errorlogs
    say "Java suites, on Hive $HIVE_VERSION"
    build_all
    run_java ballast.sandbox.TestCommand
}

figures() {
    build_all
    meson test -C "$BUILD/native" --benchmark --verbose --quiet
    run_java ballast.bench.Figures "$@"
}
