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
    quietly "${sudo[@]}" apt-get update -qq
    quietly "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

need_toolchain() {
    need_packages gcc libc6-dev meson ninja-build pkg-config libglib2.0-dev libjson-c-dev \
        libthrift-c-glib-dev thrift-compiler zlib1g-dev libminizip-dev check openjdk-17-jdk-headless maven
    need_javac
}

# Installs nothing.
need_javac() {
    # Hive does not start on the newest JDKs, so the machine's default is not trusted.
    local debian=(/usr/lib/jvm/java-17-openjdk-*)
    export JAVA_HOME=${BALLAST_JAVA_HOME:-${debian[0]}}
    [[ -x $JAVA_HOME/bin/javac ]] ||
        die "no JDK 17 in $JAVA_HOME: install openjdk-17-jdk-headless, or set BALLAST_JAVA_HOME"
    PATH=$JAVA_HOME/bin:$PATH
}

# need_jdk NUMBER: sets SERVER_JAVA to the home of a JDK for the sandbox's servers.
need_jdk() {
    local given=BALLAST_JAVA$1_HOME
    SERVER_JAVA=${!given:-$BUILD/jdk/$1}
    (($1 != 17)) || SERVER_JAVA=$JAVA_HOME
    [[ -x $SERVER_JAVA/bin/java ]] && return 0
    command -v micromamba >/dev/null || die "no JDK $1: set $given, or install micromamba"
    say "getting JDK $1 from conda-forge"
    quietly micromamba create -y -p "$SERVER_JAVA" -c conda-forge "openjdk=$1"
}

# need_hive VERSION: leaves its class path and its metastore's schema in build/hive/VERSION.
need_hive() {
    local home=$BUILD/hive/$1 poms=$ROOT/tools/sandbox/versions sum common
    sum=$(cat "$ROOT/pom.xml" "$poms"/*.xml | sha256sum) # one may be the parent of another
    [[ $sum == "$(cat "$home/sum" 2>/dev/null)" ]] && return 0
    command -v mvn >/dev/null || die "no mvn, which gets Hive's jars: install maven"
    say "getting Hive $1, Hadoop and Tez with Maven (about 400 MB, once)"
    rm -rf "$home"
    mkdir -p "$home"
    quietly mvn -B -q -f "$poms/$1.xml" dependency:build-classpath dependency:copy \
        -Dmdep.outputFile="$home/classpath" -DoutputDirectory="$home"
    tar -xzf "$home"/*.tar.gz -C "$home" --strip-components=1 --wildcards '*/derby/*'
    rm "$home"/*.tar.gz
    if [[ -f $home/hive-jdbc-4.1.0-standalone.jar ]]; then
        java -cp "$(tr : '\n' <"$HIVE_HOME/classpath" | grep /ow2/ | paste -sd:)" \
            "$ROOT/tools/sandbox/Unshade.java" \
            "$home"/hive-jdbc-*.jar "$home/service.jar"
        # As in Hive's own script, hive-common comes before the copy of it in hive-exec.
        common=$(grep -o '[^:]*/hive-common-[^:]*' "$home/classpath")
        echo "$common:$(<"$home/classpath"):$home/service.jar" >"$home/classpath.new"
        mv "$home/classpath.new" "$home/classpath"
    fi
    echo "$sum" >"$home/sum"
}

# need_tool NAME: leaves the class path of tools/bench/NAME in build/tools/NAME.
need_tool() {
    local home=$BUILD/tools/$1 pom=$ROOT/tools/bench/$1/pom.xml
    [[ $home/classpath -nt $pom ]] && return 0
    say "getting the jars of tools/bench/$1 with Maven"
    mkdir -p "$home"
    quietly mvn -B -q -f "$pom" dependency:build-classpath -Dmdep.outputFile="$home/classpath.new"
    mv "$home/classpath.new" "$home/classpath"
}

# Has every sandbox keep its tables in SeaweedFS: see ballast.sandbox.ObjectStore.
use_store() {
    [[ $SERVER_VERSION == 4.0.* ]] || die "--store has the S3A of Hive 4.0's Hadoop alone"
    need_toolchain
    need_tool s3a
    BALLAST_STORE=$(<"$BUILD/tools/s3a/classpath")
    export BALLAST_STORE
    [[ -x $BUILD/tools/seaweedfs/bin/weed ]] && return 0
    command -v micromamba >/dev/null || die "no micromamba, which gets SeaweedFS: install it"
    say "getting SeaweedFS from conda-forge"
    quietly micromamba create -y -p "$BUILD/tools/seaweedfs" -c conda-forge seaweedfs
}

# Runs a command where the only network is a loopback of its own: YARN's and old Tez's servers
# cannot be told to listen on loopback alone.
isolated() {
    need_packages iproute2 util-linux
    # shellcheck disable=SC2016
    unshare --map-root-user --net --uts sh -c 'hostname localhost && ip link set lo up && exec "$@"' -- "$@"
}
