# shellcheck shell=bash
# Gets what is missing: Debian's packages, with a JDK among them, and Hive's jars.

HIVE_HOME=$BUILD/hive/$HIVE_VERSION

need_packages() {
    local package missing=() sudo=()
    command -v dpkg-query >/dev/null || return 0 # elsewhere, the build names what it lacks
    for package in "$@"; do
        [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "installing Debian packages: ${missing[*]}"
    ((EUID == 0)) || sudo=(sudo)
    "${sudo[@]}" apt-get update -qq >&2
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

need_toolchain() {
    need_packages gcc libc6-dev meson ninja-build pkg-config libglib2.0-dev libjson-c-dev \
        libthrift-c-glib-dev thrift-compiler zlib1g-dev check openjdk-17-jdk-headless maven
    # Hive does not start on the newest JDKs, so the machine's default is not trusted.
    local debian=(/usr/lib/jvm/java-17-openjdk-*)
    export JAVA_HOME=${BALLAST_JAVA_HOME:-${debian[0]}}
    [[ -x $JAVA_HOME/bin/javac ]] || die "no JDK 17 in $JAVA_HOME: set BALLAST_JAVA_HOME"
    PATH=$JAVA_HOME/bin:$PATH
}

need_hive() {
    local pom=$ROOT/tests/sandbox/pom.xml
    cmp -s "$pom" "$HIVE_HOME/pom.xml" && return 0
    say "getting Hive $HIVE_VERSION, Hadoop and Tez with Maven (about 400 MB, once)"
    rm -rf "$HIVE_HOME"
    mkdir -p "$HIVE_HOME"
    mvn -B -q -Dstyle.color=never -f "$pom" dependency:build-classpath dependency:copy \
        -Dmdep.outputFile="$HIVE_HOME/classpath" -DoutputDirectory="$HIVE_HOME" >&2
    tar -xzf "$HIVE_HOME"/*.tar.gz -C "$HIVE_HOME" --strip-components=1 --wildcards '*/derby/*'
    rm "$HIVE_HOME"/*.tar.gz
    cp "$pom" "$HIVE_HOME/pom.xml"
}
