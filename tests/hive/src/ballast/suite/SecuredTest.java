package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** HiveServer2 with Kerberos and doAs, whose metastore takes only Kerberos or a token, over TLS. */
@Tag("cluster")
class SecuredTest {
    private static final String SERVICE = "hive/localhost@EXAMPLE.COM";
    private static final String PASSWORD = "only-for-this-test";
    /** Owns the local files, as Tez demands of the user that it runs for. */
    private static final String USER = System.getProperty("user.name");

    @TempDir
    Path folder;

    private static int run(String... command) throws Exception {
        return new ProcessBuilder(command).redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD).start().waitFor();
    }

    private Map<String, String> site(String keytab) throws Exception {
        String store = folder.resolve("keys.jks").toString();
        assertEquals(0, run(System.getProperty("java.home") + "/bin/keytool", "-genkeypair", "-keyalg", "RSA",
            "-dname", "CN=localhost", "-ext", "san=ip:127.0.0.1,dns:localhost", "-storetype", "jks",
            "-keystore", store, "-storepass", PASSWORD, "-keypass", PASSWORD));
        Map<String, String> site = new HashMap<>(Map.of("hive.metastore.use.SSL", "true",
            "hive.metastore.keystore.path", store, "hive.metastore.keystore.password", PASSWORD,
            "hive.metastore.truststore.path", store, "hive.metastore.truststore.password", PASSWORD));
        site.putAll(Map.of("hive.metastore.sasl.enabled", "true", "hive.server2.enable.doAs", "true",
            "hive.metastore.kerberos.principal", SERVICE, "hive.metastore.kerberos.keytab.file", keytab,
            "hive.server2.authentication", "KERBEROS", "yarn.resourcemanager.principal", SERVICE,
            "hive.server2.authentication.kerberos.principal", SERVICE,
            "hive.server2.authentication.kerberos.keytab", keytab));
        return site;
    }

    @Test
    void aReloadIsRoutedFromTheSecuredMetastore() throws Exception {
        MiniKdc kdc = new MiniKdc(MiniKdc.createConf(), folder.toFile());
        kdc.start();
        Path keytab = folder.resolve("keytab");
        kdc.createPrincipal(keytab.toFile(), "hive/localhost", USER);
        Configuration core = new Configuration(false);
        core.set("hadoop.security.authentication", "kerberos");
        core.set("hadoop.proxyuser.hive.hosts", "*");
        core.set("hadoop.proxyuser.hive.users", USER);
        try (Sandbox sandbox = new Sandbox(site(keytab.toString()))) {
            try (var out = Files.newOutputStream(sandbox.home().resolve("conf/core-site.xml"))) {
                core.writeXml(out);
            }
            sandbox.start(Sandbox.QUICK, "-Djava.security.krb5.conf=" + kdc.getKrb5conf());
            assertThrows(SQLException.class, sandbox::connect);
            UserGroupInformation.setConfiguration(core);
            UserGroupInformation.loginUserFromKeytabAndReturnUGI(USER, keytab.toString()).doAs(
                (PrivilegedExceptionAction<Void>) () -> {
                    try (Session hive = sandbox.connect(USER, ";principal=" + SERVICE)) {
                        loadTwice(hive);
                    }
                    return null;
                });
            assertEquals(1, run(Sandbox.COMMAND, "table", "default.t",
                "--timeout", "10", "--metastore", sandbox.metastoreUri()), "plain Thrift must not get in");
            ProcessBuilder table = VerifyCommandTest.command("table", "default.t", "--json", "--conf",
                sandbox.home().resolve("conf").toString());
            table.environment().put("JAVA_TOOL_OPTIONS", "-Djava.security.krb5.conf=" + kdc.getKrb5conf());
            assertEquals(1, table.start().waitFor(), "nor must a user with no ticket");
            table.environment().putAll(Map.of("KRB5PRINCIPAL", USER, "KRB5KEYTAB", keytab.toString()));
            assertEquals(2, new ObjectMapper().readTree(table.start().getInputStream()).path("partitions")
                .asInt());
            ProcessBuilder survey = VerifyCommandTest.command("survey", "--json", "--conf",
                sandbox.home().resolve("conf").toString());
            survey.environment().putAll(table.environment());
            assertEquals("default.t",
                new ObjectMapper().readTree(survey.start().getInputStream()).at("/tables/0/table").asText());
        } finally {
            UserGroupInformation.reset();
            kdc.stop();
        }
    }

    private static void loadTwice(Session hive) throws Exception {
        hive.sql("set ballast.min.bytes=0; set ballast.reducers=3; set ballast.file.cost.bytes=0;"
            + Sandbox.sortAlways() + "; create external table t (id int) partitioned by (k int);"
            + "create external table s as select posexplode(split(space(2999), ' ')) as (id, v)");
        for (String evidence : List.of("sample", "target-partitions")) {
            Run run = hive.run("insert overwrite table t select id, id div 2700 from s");
            assertEquals(evidence, run.decision().get("evidence").asText(), run.decision()::toString);
            assertTrue(run.busiest("t") < 1150);
            assertEquals(hive.sql("select id from s order by id"), hive.sql("select id from t order by id"));
            hive.sql("set ballast.sample.bytes=0");
        }
    }
}
