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

# configure FOLDER [MESON OPTION...]
configure() {
    local folder=$BUILD/$1
    shift
    if [[ ! -f $folder/build.ninja ]]; then
        say "building the C library in ${folder#"$ROOT"/}"
        quietly meson setup "$folder" "$ROOT" -Djar=false "$@"
    fi
}

product_version() {
    sed -n "s/^  version: '\(.*\)',/\1/p" "$ROOT/meson.build"
}

# compile_java JAR RELEASE CLASSPATH FOLDER...: succeeds with build/JAR.jar up to date.
compile_java() {
    local name=$1 release=$2 classpath=$3 sources own sum
    shift 3
    local classes=$BUILD/classes/$name
    mapfile -t sources < <(find "$@" -name '*.java' | sort)
    # The build's own jars keep their names when they change, and javac copies constants out of them.
    mapfile -t own < <(tr : '\n' <<<"$classpath" | grep -F "$BUILD/" | grep -vF "$BUILD/hive/")
    sum=$(sha256sum "${sources[@]}" "${own[@]}" - <<<"$classpath $release $JAVA_HOME $(product_version)" |
        sha256sum)
    [[ -f $BUILD/$name.jar && $sum == "$(cat "$classes.sum" 2>/dev/null)" ]] && return 0
    say "compiling $name.jar"
    rm -rf "$classes" "$classes.sum"
    mkdir -p "$classes"
    # Hive's own jars trip the three lints that are off.
    javac -J-XX:TieredStopAtLevel=1 --release "$release" -encoding UTF-8 -proc:none -g -Werror \
        -Xlint:all,-path,-classfile,-options -cp "$classpath" -d "$classes" "${sources[@]}" >&2
    echo "Implementation-Version: $(product_version)" >"$classes.mf"
    jar --create --file "$BUILD/$name.jar" --manifest "$classes.mf" -C "$classes" .
    echo "$sum" >"$classes.sum"
}

# All but the hook's class and the packages jni and task is compiled a second time, for Hive 3, with
# its packages moved under ballast.hive3.
build_jar() {
    local hive copy=$BUILD/hive3-sources twice='hive|host|plan|sample|version'
    need_hive "$HIVE_VERSION"
    hive=$(<"$HIVE_HOME/classpath")
    compile_java hive4 8 "$hive" "$ROOT"/java-bridge/{src,hive4}
    rm -rf "$copy"
    mkdir -p "$copy"
    cp -r "$ROOT"/java-bridge/{src,hive3}/ballast "$copy"
    rm -r "$copy"/ballast/{jni,task,hive/BallastHook.java}
    sed -Ei "s/^(package|import) ballast\.($twice)\b/\1 ballast.hive3.\2/" "$copy"/ballast/*/*.java
    compile_java hive3 8 "$BUILD/hive4.jar:$HIVE_HOME/hive-exec-3.1.3.jar:$hive" "$copy"
    if [[ $BUILD/hive4.jar -nt $BUILD/ballast.jar || $BUILD/hive3.jar -nt $BUILD/ballast.jar ]]; then
        # Under another name until it is whole, or an interrupted build would pass for up to date.
        cp "$BUILD/hive4.jar" "$BUILD/joined.jar"
        jar --update --file "$BUILD/joined.jar" -C "$BUILD/classes/hive3" ballast
        mv "$BUILD/joined.jar" "$BUILD/ballast.jar"
    fi
}

build_product() {
    need_toolchain
    configure native
    quietly ninja -C "$BUILD/native" native/jni/libballast.so native/cli/ballast \
        tests/native/metastore/metastore-probe
    build_jar
    mkdir -p "$BUILD/auxlib"
    cp -u --remove-destination "$BUILD/ballast.jar" "$BUILD/native/native/jni/libballast.so" \
        "$BUILD/auxlib"
}

# run_java CLASS [ARGUMENT...]: builds all that it needs, with a sandbox of SERVER_VERSION.
run_java() {
    build_product
    local classpath wrapper=()
    classpath=$BUILD/ballast.jar:$(<"$HIVE_HOME/classpath")
    # These two run inside every Hive, on its JDK.
    compile_java server 8 "$classpath" "$ROOT/tests/server"
    compile_java local 8 "$classpath" "$ROOT/tests/local"
    classpath=$BUILD/server.jar:$classpath
    compile_java tests 17 "$classpath" "$ROOT"/tests/{sandbox,hive,bench}
    need_hive "$SERVER_VERSION"
    need_jdk "${SERVER_JDK:-${JDKS[$SERVER_VERSION]}}"
    [[ $SERVER_VERSION != 3.* && -z ${ISOLATE:-} ]] || wrapper=(isolated)
    "${wrapper[@]}" java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -ea -Dballast.root="$ROOT" \
        --add-opens=java.base/java.{net,lang}=ALL-UNNAMED \
        -Dballast.hive="$SERVER_VERSION" -Dballast.java="$SERVER_JAVA" \
        -Dlog4j.configurationFile="$ROOT/tests/sandbox/conf/client-log4j2.properties" \
        -cp "$BUILD/tests.jar:$classpath" "$@"
}
