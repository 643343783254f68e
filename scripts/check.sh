# shellcheck shell=bash
# Linters and tests.

# Prints the project's files that match the given name patterns.
sources() {
    local pattern
    for pattern in "$@"; do
        find "$ROOT"/{native,thrift,java-bridge,tests,tools,scripts} -name "$pattern"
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
    say "the order of imports"
    "$ROOT/scripts/layers.sh" "$ROOT"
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
    run_tests ''
    say "one insert on Hive 3.1.3, for which the bridge is compiled a second time"
    "$ROOT/dev" test --hive 3.1.3 TablesTest#staticKeysComeBeforeSeveralDynamicOnes
}

# run_tests [--SUITE] [CLASS[#METHOD]...]
run_tests() {
    local version failed=()
    case ${1:-} in
    --slow | --faults | --random | --release | --twins) run_java ballast.suite.TestCommand "${1#--}" "${@:2}" ;;
    --cluster) ISOLATE=1 run_java ballast.suite.TestCommand cluster "${@:2}" ;;
    --store) use_store && run_java ballast.suite.TestCommand '(twins | store) & !disk' "${@:2}" ;;
    --fuzz) fuzz "${@:2}" ;;
    --versions)
        for version in $(printf '%s\n' "${!JDKS[@]}" | sort); do
            say "Hive $version"
            # 4.0.1 meets JDK 17 in every other suite.
            SERVER_JDK=$([[ $version != 4.0.1 ]] || echo 8) \
                "$ROOT/dev" test --hive "$version" --twins "${@:2}" || failed+=("$version")
        done
        ((${#failed[@]} == 0)) || die "failed on Hive ${failed[*]}"
        ;;
    -*) die "there is no suite $1: see ./dev help" ;;
    '') run_java ballast.suite.TestCommand '!(slow | faults | random | release | cluster | fuzz)' ;;
    *) run_java ballast.suite.TestCommand 'any() | none()' "$@" ;;
    esac
}

# fuzz [READER...]: each for FUZZ_SECONDS. What a fuzzer finds is left in build/fuzz.
fuzz() {
    local seconds=${FUZZ_SECONDS:-600} reader readers=("$@")
    local -A in_java=([routing]=RoutingTableTest [block]=ParcelTest)
    (($#)) || readers=(request metastore sketch log routing block)
    need_toolchain
    need_packages clang libclang-rt-dev
    CC=clang configure fuzz -Dfuzz=true -Db_sanitize=address,undefined -Db_lundef=false \
        -Doptimization=1 -Dc_args='-fsanitize=fuzzer-no-link -fno-sanitize-recover=all'
    for reader in "${readers[@]}"; do
        say "fuzzing the $reader reader for $seconds s"
        if [[ -n ${in_java[$reader]:-} ]]; then
            FUZZ_SECONDS=$seconds run_java ballast.suite.TestCommand fuzz "${in_java[$reader]}"
            continue
        fi
        quietly ninja -C "$BUILD/fuzz" "tests/fuzz/$reader"
        mkdir -p "$BUILD/fuzz/corpus/$reader"
        find "$ROOT/tests/fuzz/seeds" -name "$reader-*" -exec cp -t "$BUILD/fuzz/corpus/$reader" {} +
        G_SLICE=always-malloc G_DEBUG=fatal-criticals "$BUILD/fuzz/tests/fuzz/$reader" -verbosity=0 \
            -max_total_time="$seconds" -timeout=20 -print_final_stats=1 \
            -artifact_prefix="$BUILD/fuzz/$reader-" "$BUILD/fuzz/corpus/$reader"
    done
}
