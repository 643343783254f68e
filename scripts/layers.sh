#!/usr/bin/env bash
# usage: layers.sh ROOT
# Fails unless imports run one way: each folder of native/, and each Java package, may use only
# itself and those before it in these lists. Also fails if json-c reaches the code that decides.
set -euo pipefail
cd "$1"

NATIVE="kernel base route model wire metastore estimate read history cost split moves planner advise protocol jni cli link"
JAVA="verify task attempts mends routing vectors writers lanes kernel statistics blocks"
JAVA+=" jni dialect base read sample host load rebuild edit hook hive"

# check LAYERS: reads lines of FILE, its own layer, and a layer that it uses.
check() {
    sort -u | awk -v layers="$1" '
        BEGIN { for (i = split(layers, names); i > 0; i--) rank[names[i]] = i }
        !($2 in rank) { print $1 ": " $2 " is in no layer"; failed = 1; next }
        $3 in rank && rank[$3] > rank[$2] { print $1 ": " $2 " must not use " $3; failed = 1 }
        END { exit failed }'
}

status=0
grep -roE --include='*.[ch]' '^#include "(\.\./)*[a-z]+/' native |
    sed -E 's|^(native/([a-z]+)/[^:]*):#include "(\.\./)*([a-z]+)/|\1 \2 \4|' | check "$NATIVE" || status=1
# What decides works on types. It neither names JSON, nor includes a header that opens it.
TYPED=(native/{route,model,estimate,cost,split,moves,planner,advise} native/history/run.h
    native/history/{ending,guard,load,past,result}.[ch])
find "${TYPED[@]}" -name '*.[ch]' -exec awk '
    /json_|BALLAST_EACH \(/ { print FILENAME ":" FNR ": must not use JSON"; failed = 1 }
    END { exit failed }' {} + || status=1
find "${TYPED[@]}" -name '*.c' -exec cc -M -MG -nostdinc -Inative {} + |
    awk '/\.o:/ { file = "" }
        { for (i = 1; i <= NF; i++) if (!file && $i ~ /\.c$/) file = $i }
        /json-c\// { print file ": must not include json-c"; failed = 1 }
        END { exit failed }' || status=1
grep -roE --include='*.java' '^import (static )?ballast\.(bridge\.|task\.)?[a-z]+' java-bridge |
    sed -E 's|^(.*/([a-z]+)/[^/:]*):.*\.([a-z]+)$|\1 \2 \3|' | check "$JAVA" || status=1
exit "$status"
