# shellcheck shell=bash
# Has Meson build what a command needs, and starts the Java tools.

# Runs a command, and shows its output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        echo "$output" >&2
        return 1
    }
}

# configure FOLDER [MESON OPTION...]: only build/native has the jars.
configure() {
    local folder=$BUILD/$1 jar=false
    shift
    [[ $folder != "$NATIVE" ]] || jar=true
    if [[ ! -f $folder/build.ninja ]]; then
        say "building in ${folder#"$ROOT"/}"
        quietly meson setup "$folder" "$ROOT" -Djar="$jar" "$@"
    elif ! grep -qx "jar = $jar" "$folder/meson-private/cmd_line.txt"; then
        quietly meson setup --reconfigure "$folder" "$ROOT" -Djar="$jar"
    fi
}

# make_in FOLDER TARGET...
make_in() {
    configure "$1"
    quietly ninja -C "$BUILD/$1" "${@:2}"
}

product_version() {
    sed -n "s/^  version: '\(.*\)',/\1/p" "$ROOT/meson.build"
}

build_product() {
    need_toolchain
    make_in native ballast.jar native/jni/libballast.so native/cli/ballast
    mkdir -p "$BUILD/auxlib"
    cp -u --remove-destination "$NATIVE/ballast.jar" "$NATIVE/native/jni/libballast.so" "$BUILD/auxlib"
}

# run_java CLASS [ARGUMENT...]: builds all that it needs, with a sandbox of SERVER_VERSION.
run_java() {
    local module classpath=$NATIVE/ballast.jar wrapper=()
    build_product
    make_in native tests.jar tests/native/metastore/metastore-probe
    for module in tests bench sandbox fixtures server; do
        classpath+=:$NATIVE/maven/$module/$module.jar
    done
    need_hive "$HIVE_VERSION"
    need_hive "$SERVER_VERSION"
    need_jdk "${SERVER_JDK:-${JDKS[$SERVER_VERSION]}}"
    [[ $SERVER_VERSION != 3.* && -z ${ISOLATE:-}${BALLAST_STORE:-} ]] || wrapper=(isolated)
    "${wrapper[@]}" java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -ea -Dballast.root="$ROOT" \
        --add-opens=java.base/java.{net,lang}=ALL-UNNAMED \
        -Dballast.hive="$SERVER_VERSION" -Dballast.java="$SERVER_JAVA" \
        -Dlog4j.configurationFile="$ROOT/tools/sandbox/conf/client-log4j2.properties" \
        -cp "$classpath:$(<"$HIVE_HOME/classpath")${BALLAST_STORE:+:$BALLAST_STORE}" "$@"
}

bench() {
    need_toolchain
    need_tool tpcds
    need_tool profiler
    [[ " $* " != *" --spark "* ]] || need_tool spark
    [[ " $* " != *" --store "* ]] || use_store
    [[ " $* " != *" --yarn "* ]] || ISOLATE=1
    run_java ballast.bench.Bench "$@"
}
