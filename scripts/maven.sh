#!/usr/bin/env bash
# usage: maven.sh JAR DEPFILE VERSION MODULE[,MODULE]... FOLDER...
# Meson's way to Maven: builds the modules, and copies the first one's jar to JAR. DEPFILE tells
# Ninja to run this again when anything in the folders changes. It installs no system package.
set -euo pipefail

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=$PWD
HIVE_VERSION=
jar=$1 depfile=$2 version=$3 modules=$4
shift 4

die() {
    echo "$*" >&2
    exit 2
}

# shellcheck source=scripts/setup.sh
source "$ROOT/scripts/setup.sh"
need_javac
command -v mvn >/dev/null || die "no mvn, which builds the jar: install maven"

MAVEN_OPTS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC ${MAVEN_OPTS:-}" mvn -B -q -f "$ROOT/pom.xml" package \
    --projects ":${modules//,/,:}" --also-make -Dballast.output="$BUILD/maven" -Dballast.version="$version" \
    -Dballast.kernel="$BUILD/native/kernel"
[[ $(jar tf "$BUILD/maven/common/common.jar") == *libballast-kernel.so* ]] || die "the jar has no kernel"
cp "$BUILD/maven/${modules%%,*}/${modules%%,*}.jar" "$jar"
# Folders are listed too, so that a new file is noticed.
echo "$jar: $(find "$ROOT/pom.xml" "${@/#/$ROOT/}" | sed 's/[ #]/\\&/g' | paste -sd' ')" >"$depfile"
