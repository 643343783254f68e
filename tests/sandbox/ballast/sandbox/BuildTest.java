package ballast.sandbox;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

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
    void aJarIsCompiledAgainJustWhenOneThatItUsesChanged() throws Exception {
        assertEquals(List.of("compiling a.jar", "compiling b.jar", "1", "1", "compiling a.jar",
            "compiling b.jar", "2"), shell("""
            source "$ROOT/scripts/build.sh"
            say() { echo "$*"; }
            mkdir a b
            echo 'class B { public static void main(String[] s) { System.out.println(A.N); } }' >b/B.java
            for n in 1 1 2; do
                echo "class A { static final int N = $n; }" >a/A.java
                compile_java a 8 none a
                compile_java b 8 "$BUILD/a.jar" b
                java -cp b.jar B
            done"""));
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
