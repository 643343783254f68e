#include "cli/report/log.h"

#include "cli/text.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#define MAX_LINE_MB 4
#define BLOCK_BYTES 65536

const BallastSkipName ballast_skip_names[BALLAST_SKIPS] = {
    [BALLAST_SKIP_BLANK] = {"blank", "blank"},
    [BALLAST_SKIP_CUT] = {"cut", "cut short at the end of a file"},
    [BALLAST_SKIP_LONG] = {"too-long", "longer than " G_STRINGIFY(MAX_LINE_MB) " MB"},
    [BALLAST_SKIP_ENCODING] = {"not-utf8", "not UTF-8 text"},
    [BALLAST_SKIP_SYNTAX] = {"not-json", "not one whole JSON value"},
    [BALLAST_SKIP_NEWER] = {"newer", "from a newer Ballast than this command"},
    [BALLAST_SKIP_FOREIGN] = {"not-a-record", "JSON, but not a record of the decision log"},
};

#define TAKEN BALLAST_SKIPS

typedef struct {
    const gchar *name;
    BallastLogReading *reading;
    BallastRecordFunc take;
    gpointer data;
    json_tokener *tokener;
    GString *line;
    gboolean too_long; /* `line` holds only a part */
    guint64 number;
} Reader;

static BallastSkip parse_line(Reader *reader, gboolean ended)
{
    if (reader->too_long)
        return BALLAST_SKIP_LONG;
    /* A byte order mark may be on any line, since files get joined with cat. */
    gsize mark = ballast_text_bom_length(reader->line->str, reader->line->len);
    const gchar *text = reader->line->str + mark;
    gsize length = reader->line->len - mark;
    if (strspn(text, " \t\r") == length)
        return BALLAST_SKIP_BLANK;

    gboolean valid = g_utf8_validate_len(text, length, NULL);
    json_tokener_reset(reader->tokener);
    g_autoptr(json_object) record = json_tokener_parse_ex(reader->tokener, text, (gint)length);
    enum json_tokener_error fault = json_tokener_get_error(reader->tokener);
    if (fault == json_tokener_continue && !ended)
        return BALLAST_SKIP_CUT;
    if (!valid)
        return BALLAST_SKIP_ENCODING;
    if (fault != json_tokener_success)
        return BALLAST_SKIP_SYNTAX;

    gdouble version = ballast_json_number(record, "version");
    if (ballast_json_get(record, "hook")) /* a saved request, which has versions of its own */
        return BALLAST_SKIP_FOREIGN;
    if (version > BALLAST_LOG_VERSION)
        return BALLAST_SKIP_NEWER;
    if (version < BALLAST_LOG_VERSION || !reader->take(record, reader->data))
        return BALLAST_SKIP_FOREIGN;
    return TAKEN;
}

static void finish_line(Reader *reader, gboolean ended)
{
    BallastLogReading *reading = reader->reading;
    BallastSkip skip = parse_line(reader, ended);
    reader->number++;
    if (skip == TAKEN)
        reading->records++;
    else if (reading->skipped[skip]++ == 0)
        reading->first_skipped[skip] =
            g_strdup_printf("%s:%" G_GUINT64_FORMAT, reader->name, reader->number);
    g_string_truncate(reader->line, 0);
    reader->too_long = FALSE;
}

static void split_block(Reader *reader, const gchar *at, const gchar *end)
{
    while (at < end) {
        const gchar *newline = memchr(at, '\n', end - at);
        gssize length = (newline ? newline : end) - at;
        reader->too_long |= reader->line->len + length > (gsize)MAX_LINE_MB << 20;
        if (!reader->too_long)
            g_string_append_len(reader->line, at, length);
        if (!newline)
            return;
        finish_line(reader, TRUE);
        at = newline + 1;
    }
}

static void fail(BallastLogReading *reading, gchar *problem)
{
    reading->failed++;
    g_ptr_array_add(reading->problems, problem);
}

static void read_stream(Reader *reader, gzFile file)
{
    g_autoptr(GError) error = NULL;
    gchar block[BLOCK_BYTES];
    gint length = gzread(file, block, sizeof block);
    if (!ballast_text_refuse_utf16(reader->name, block, MAX(length, 0), &error)) {
        fail(reader->reading, g_strdup(error->message));
        return;
    }
    for (; length > 0; length = gzread(file, block, sizeof block))
        split_block(reader, block, block + length);
    gint cause = errno, status;
    if (reader->line->len > 0 || reader->too_long)
        finish_line(reader, FALSE);

    gzerror(file, &status);
    BallastFigure lines = ballast_figure_of(reader->number, "line");
    if (status == Z_BUF_ERROR) /* no failure: Log4j may be compressing it right now */
        g_ptr_array_add(reader->reading->problems,
                        g_strdup_printf("%s is a gzip file that is cut short after %s",
                                        reader->name, lines.text));
    else if (status == Z_ERRNO)
        fail(reader->reading,
             g_strdup_printf("%s cannot be read: %s", reader->name, g_strerror(cause)));
    else if (status != Z_OK)
        fail(reader->reading, g_strdup_printf("%s is a damaged gzip file: reading stopped after %s",
                                              reader->name, lines.text));
}

void ballast_log_read(const gchar *path, BallastLogReading *reading, BallastRecordFunc take,
                      gpointer data)
{
    gboolean piped = g_str_equal(path, "-");
    const gchar *name = piped ? "standard input" : path;
    reading->files++;
    gzFile file = piped ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path, "rb");
    if (!file) {
        fail(reading, g_strdup_printf("%s cannot be opened: %s", name, g_strerror(errno)));
        return;
    }
    g_autoptr(GString) line = g_string_new(NULL);
    Reader reader = {name, reading, take, data, json_tokener_new(), line, FALSE, 0};
    /* Without strict parsing, a second record on the same line would be silently ignored. */
    json_tokener_set_flags(reader.tokener, JSON_TOKENER_STRICT);
    read_stream(&reader, file);
    json_tokener_free(reader.tokener);
    gzclose(file);
}

guint64 ballast_reading_count_skipped(const BallastLogReading *self)
{
    guint64 count = 0;
    for (guint skip = 0; skip < BALLAST_SKIPS; skip++)
        count += self->skipped[skip];
    return count;
}

gboolean ballast_reading_is_useless(const BallastLogReading *self)
{
    return self->records == 0 && (self->problems->len > 0 || ballast_reading_count_skipped(self) >
                                                                 self->skipped[BALLAST_SKIP_BLANK]);
}

void ballast_reading_clear(BallastLogReading *self)
{
    for (guint skip = 0; skip < BALLAST_SKIPS; skip++)
        g_free(self->first_skipped[skip]);
    g_ptr_array_unref(self->problems);
}
