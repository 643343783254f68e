/* `ballast check` on the aux path, the jar and the library. */
#include "installation.h"

#include <elf.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define JAR "auxlib/ballast.jar"
#define LIBRARY "auxlib/libballast.so"

START_TEST(defaults_come_from_hives_variables_and_settings)
{
    g_setenv("HIVE_HOME", ".", TRUE);
    g_setenv("HIVE_CONF_DIR", "", TRUE);
    assert_findings("", "");
    assert_findings("--aux elsewhere", "fault:jar-missing");

    g_setenv("HIVE_HOME", "elsewhere", TRUE);
    g_setenv("HIVE_CONF_DIR", "conf", TRUE);
    assert_findings("", "fault:jar-missing");
    assert_has(last.out, "elsewhere/auxlib");
    g_setenv("HIVE_AUX_JARS_PATH", "udf.jar:" JAR, TRUE);
    assert_findings("", "");

    g_unsetenv("HIVE_AUX_JARS_PATH");
    g_autofree gchar *here = g_get_current_dir();
    g_autofree gchar *site = g_markup_printf_escaped(
        SITE(PROPERTY("hive.aux.jars.path", "hdfs://nn:8020/udf.jar,\n file://%s/" JAR)), here);
    write_text("conf/hiveserver2-site.xml", site);
    assert_findings("", "");
}
END_TEST

START_TEST(one_jar_by_several_names_is_not_several_jars)
{
    ck_assert_int_eq(symlink("ballast.jar", "auxlib/ballast-1.2.3.jar"), 0);
    write_jar("auxlib/ballast.jar.old", MANIFEST, TRUE);
    assert_findings("--conf conf --aux 'auxlib/,auxlib/*:./" JAR "'", "");
    write_jar("other/ballast-1.0.jar", MANIFEST, TRUE);
    assert_findings("--conf conf --aux auxlib,other", "fault:jar-several");
    assert_has(last.out, "other/ballast-1.0.jar");
}
END_TEST

START_TEST(the_library_must_be_beside_the_jar)
{
    ck_assert_int_eq(g_mkdir("native", 0755), 0);
    ck_assert_int_eq(g_rename(LIBRARY, "native/libballast.so"), 0);
    assert_findings(USUAL_PLACES, "fault:library-missing");
    assert_findings("--conf conf --aux auxlib,native", "fault:library-apart");
}
END_TEST

/* Not by their modes, which do not stop root. */
START_TEST(unreadable_files_are_faults)
{
    ck_assert(g_remove(JAR) == 0 && g_mkdir(JAR, 0755) == 0);
    ck_assert(g_remove(LIBRARY) == 0 && symlink("gone", LIBRARY) == 0);
    assert_findings(USUAL_PLACES, "fault:jar-unreadable fault:library-unreadable");
}
END_TEST

START_TEST(a_private_file_is_a_warning)
{
    ck_assert_int_eq(g_chmod(LIBRARY, 0600), 0);
    assert_findings(USUAL_PLACES, "warning:file-mode");
}
END_TEST

START_TEST(versions_must_be_equal)
{
    write_jar(JAR, "Implementation-Version: 1.\r\n 2.3\r\n", FALSE);
    assert_findings(USUAL_PLACES, "");
    write_jar(JAR, "Implementation-Version: 1.2\n", TRUE);
    assert_findings(USUAL_PLACES, "fault:versions-differ");
    assert_has(last.out, "version 1.2, but the library is version 1.2.3");
    write_jar(JAR, "Manifest-Version: 1.0\n", TRUE);
    assert_findings(USUAL_PLACES, "fault:jar-invalid");
}
END_TEST

START_TEST(a_damaged_jar_is_a_fault)
{
    g_autoptr(GByteArray) jar = jar_new(MANIFEST, TRUE);
    const guint cuts[] = {0, jar->len / 2, jar->len - 1};
    for (gsize i = 0; i < G_N_ELEMENTS(cuts); i++) {
        write_bytes(JAR, jar->data, cuts[i]);
        assert_findings(USUAL_PLACES, "fault:jar-invalid");
    }
    /* From the end: the directory's offset, then the manifest's offset and sizes. */
    const guint fields[] = {6, 46, 64, 68};
    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++) {
        g_autoptr(GByteArray) damaged = jar_new(MANIFEST, TRUE);
        memset(damaged->data + damaged->len - fields[i], 0xff, 4);
        write_bytes(JAR, damaged->data, damaged->len);
        assert_findings(USUAL_PLACES, "fault:jar-invalid");
        assert_has(last.out, i == 0 ? "is not a jar" : "has no readable manifest");
    }
}
END_TEST

static void assert_library_refused(const guint8 *bytes, gsize length, const gchar *words)
{
    write_bytes(LIBRARY, bytes, length);
    assert_findings(USUAL_PLACES, "fault:library-invalid");
    assert_has(last.out, words);
}

START_TEST(a_library_that_cannot_load_is_a_fault)
{
    g_autoptr(GByteArray) library = library_new();
    assert_library_refused(library->data, 0, "not an ELF");
    assert_library_refused(library->data + 1, library->len - 1, "not an ELF");
    assert_library_refused(library->data, library->len - 1, "cut short");

    for (guint i = 0; i + 10 < library->len; i++)
        if (memcmp(library->data + i, "libballast", 10) == 0)
            library->data[i] = 'L';
    assert_library_refused(library->data, library->len, "no version mark");

    const guint16 machine = EM_S390;
    memcpy(library->data + offsetof(Elf64_Ehdr, e_machine), &machine, sizeof machine);
    assert_library_refused(library->data, library->len, "another CPU (IBM Z)");
}
END_TEST

void add_tests(TCase *tests)
{
    use_installation(tests);
    tcase_add_test(tests, defaults_come_from_hives_variables_and_settings);
    tcase_add_test(tests, one_jar_by_several_names_is_not_several_jars);
    tcase_add_test(tests, the_library_must_be_beside_the_jar);
    tcase_add_test(tests, unreadable_files_are_faults);
    tcase_add_test(tests, a_private_file_is_a_warning);
    tcase_add_test(tests, versions_must_be_equal);
    tcase_add_test(tests, a_damaged_jar_is_a_fault);
    tcase_add_test(tests, a_library_that_cannot_load_is_a_fault);
}
