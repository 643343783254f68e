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
    configure sanitized -Db_sanitize=address,undefined -Doptimization=1
    quietly ninja -C "$BUILD/sanitized"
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
    run_tests
}

# run_tests [--slow | --cluster | --versions] [CLASS[#METHOD]...]
run_tests() {
    local version failed=()
    case ${1:-} in
    --slow) run_java ballast.sandbox.TestCommand slow "${@:2}" ;;
    --cluster) ISOLATE=1 run_java ballast.sandbox.TestCommand cluster "${@:2}" ;;
    --versions)
        for version in $(printf '%s\n' "${!JDKS[@]}" | sort); do
            say "Hive $version"
            # 4.0.1 meets JDK 17 in every other suite.
            SERVER_JDK=$([[ $version != 4.0.1 ]] || echo 8) \
                "$ROOT/dev" test --hive "$version" --twins "${@:2}" || failed+=("$version")
        done
        ((${#failed[@]} == 0)) || die "failed on Hive ${failed[*]}"
        ;;
    --twins) run_java ballast.sandbox.TestCommand 'twins & !slow' "${@:2}" ;;
    *) run_java ballast.sandbox.TestCommand '!slow & !cluster' "$@" ;;
    esac
}

figures() {
    build_product
    meson test -C "$BUILD/native" --benchmark --verbose --quiet
    run_java ballast.bench.Figures "$@"
}
