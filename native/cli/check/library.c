/* Reads libballast.so's ELF header, and the version that jni/bridge.c puts after MARK. */
#include "cli/check/version.h"

#include "base/error.h"

#include <link.h>
#include <string.h>

#define MARK "libballast version "

typedef ElfW(Ehdr) Header;

/* This program's own ELF header, which the linker provides. A machine that runs this program can
 * load a library for the same CPU. */
extern const Header __ehdr_start;

static const gchar *name_cpu(const Header *header)
{
    guint16 machine = header->e_machine;
    if (header->e_ident[EI_DATA] != __ehdr_start.e_ident[EI_DATA])
        machine = GUINT16_SWAP_LE_BE(machine);
    switch (machine) {
    case EM_X86_64:
        return "x86-64";
    case EM_386:
        return "32-bit x86";
    case EM_AARCH64:
        return "AArch64";
    case EM_PPC64:
        return "POWER";
    case EM_S390:
        return "IBM Z";
    default:
        return "unknown";
    }
}

static gboolean check_header(const guint8 *bytes, gsize length, GError **error)
{
    Header header;
    if (length < sizeof header || memcmp(bytes, ELFMAG, SELFMAG) != 0) {
        g_set_error(error, BALLAST_ERROR, BALLAST_ERROR_INVALID, "is not an ELF library");
        return FALSE;
    }
    memcpy(&header, bytes, sizeof header);
    if (header.e_ident[EI_CLASS] != __ehdr_start.e_ident[EI_CLASS] ||
        header.e_ident[EI_DATA] != __ehdr_start.e_ident[EI_DATA] ||
        header.e_machine != __ehdr_start.e_machine) {
        g_set_error(error, BALLAST_ERROR, BALLAST_ERROR_INVALID,
                    "is for another CPU (%s): this machine is %s", name_cpu(&header),
                    name_cpu(&__ehdr_start));
        return FALSE;
    }
    /* Section headers come last, so a copy that was interrupted lacks them. */
    if (header.e_shoff > length ||
        (gsize)header.e_shnum * header.e_shentsize > length - header.e_shoff) {
        g_set_error(error, BALLAST_ERROR, BALLAST_ERROR_INVALID, "is cut short");
        return FALSE;
    }
    return TRUE;
}

gchar *ballast_library_version(const BallastFile *file, GError **error)
{
    if (!check_header(file->bytes, file->length, error))
        return NULL;
    const guint8 *end = file->bytes + file->length;
    for (const guint8 *at = file->bytes; (at = memmem(at, end - at, MARK, strlen(MARK)));) {
        at += strlen(MARK);
        /* A message that starts with the same words is not the mark. */
        if (memchr(at, '\0', end - at) && g_ascii_isalnum(*at))
            return g_strdup((const gchar *)at);
    }
    g_set_error(error, BALLAST_ERROR, BALLAST_ERROR_INVALID, "has no version mark of Ballast's");
    return NULL;
}
