# shellcheck shell=bash
# Builds the library, the bridge and the test code, each only when its sources changed.

# Runs a command, and shows its output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        echo "$output" >&2
        return 1
    }
}

# build_native FOLDER [MESON OPTION...]
build_native() {
    local folder=$BUILD/$1
    shift
    if [[ ! -f $folder/build.ninja ]]; then
        say "building the C library in ${folder#"$ROOT"/}"
        quietly meson setup "$folder" "$ROOT" "$@"
    fi
    quietly ninja -C "$folder"
}

# compile_java NAME RELEASE CLASSPATH FOLDER...: succeeds with build/NAME.jar up to date.
compile_java() {
    local name=$1 release=$2 classpath=$3 sources sum
    shift 3
    local classes=$BUILD/classes/$name
    mapfile -t sources < <(find "$@" -name '*.java' | sort)
    sum=$(cat "${sources[@]}" "$ROOT/meson.build" "$HIVE_HOME/pom.xml" | sha256sum)
    [[ $sum == "$(cat "$classes.sum" 2>/dev/null)" ]] && return 0
    say "compiling the $name classes"
    rm -rf "$classes" "$classes.sum"
    mkdir -p "$classes"
    # Hive's own jars trip the three lints that are off.
    javac -J-XX:TieredStopAtLevel=1 --release "$release" -encoding UTF-8 -proc:none -g -Werror \
        -Xlint:all,-path,-classfile,-options -cp "$classpath" -d "$classes" "${sources[@]}" >&2
    sed -n "s/^  version: '\(.*\)',/Implementation-Version: \1/p" "$ROOT/meson.build" >"$classes.mf"
    jar --create --file "$BUILD/$name.jar" --manifest "$classes.mf" -C "$classes" .
    echo "$sum" >"$classes.sum"
}

build_product() {
    need_toolchain
    need_hive
    build_native native
    compile_java ballast 8 "$(<"$HIVE_HOME/classpath")" "$ROOT/java-bridge"
    mkdir -p "$BUILD/auxlib"
    cp -u --remove-destination "$BUILD/ballast.jar" "$BUILD/native/native/jni/libballast.so" \
        "$BUILD/auxlib"
}

build_all() {
    build_product
    compile_java tests 17 "$BUILD/ballast.jar:$(<"$HIVE_HOME/classpath")" "$ROOT/tests"
}

run_java() {
    java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -ea -Dballast.root="$ROOT" \
        --add-opens=java.base/java.net=ALL-UNNAMED \
        -Dballast.hive="$HIVE_VERSION" \
        -Dlog4j.configurationFile="$ROOT/tests/sandbox/conf/client-log4j2.properties" \
        -cp "$BUILD/tests.jar:$BUILD/ballast.jar:$(<"$HIVE_HOME/classpath")" "$@"
}
