package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Sandbox;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The build's scripts. */
class BuildTest {
    @TempDir
    Path folder;

    private List<String> shell(String script) throws Exception {
        return Sandbox.output("bash", "-euo", "pipefail", "-c", "ROOT=$1 BUILD=$2; cd \"$BUILD\"\n" + script,
            "bash", Sandbox.ROOT.toString(), folder.toString());
    }

    @Test
    void anImportAgainstTheOrderOfLayersIsNamed() throws Exception {
        assertEquals(List.of("native/base/a.c: base must not use planner",
            "native/other/c.c: other is in no layer", "native/cost/j.c:1: must not use JSON",
            "java-bridge/src/ballast/bridge/read/A.java: read must not use hook"), shell("""
            mkdir -p native/{base,planner,other} java-bridge/src/ballast/bridge/read
            mkdir native/{route,model,estimate,cost,split,moves,advise,history}
            touch native/history/{ending.c,guard.c,load.c,past.c,result.c,run.h}
            echo 'json_object *facts;' >native/cost/j.c
            echo '#include "planner/b.h"' >native/base/a.c
            echo '#include "base/a.h"' | tee native/planner/b.h >native/other/c.c
            echo 'import ballast.bridge.hook.B;' >java-bridge/src/ballast/bridge/read/A.java
            ! "$ROOT/scripts/layers.sh" ."""));
    }

    @Test
    void theJarsBuildNamesWhatIsMissingAndInstallsNothing() throws Exception {
        List<String> said = shell("""
            for tool in sudo apt-get dpkg-query; do
                printf '#!/bin/sh\\ntouch "%s/asked"\\n' "$BUILD" >"$tool" && chmod +x "$tool"
            done
            ! PATH=$BUILD:$PATH BALLAST_JAVA_HOME=$BUILD "$ROOT/dev" jar out.jar""");
        assertTrue(said.toString().contains("no JDK 17"), said.toString());
        assertFalse(Files.exists(folder.resolve("asked")));
    }
}
