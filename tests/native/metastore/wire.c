#include "wire.h"

enum { STOP = 0, BOOL = 2, BYTE = 3, DOUBLE = 4, I16 = 6, I32 = 8, I64 = 10, STRING = 11 };
enum { STRUCT = 12, MAP = 13, SET = 14, LIST = 15 };

/* Each put function consumes one value of the notation and returns its Thrift type. */
static guint8 put_value(GByteArray *out, gchar **at);

void wire_append_number(GByteArray *out, guint64 value, guint size)
{
    guint64 big = GUINT64_TO_BE(value);
    g_byte_array_append(out, (const guint8 *)&big + sizeof big - size, size);
}

static gboolean take(gchar **at, gchar wanted)
{
    *at += strspn(*at, " ");
    if (**at != wanted)
        return FALSE;
    (*at)++;
    return TRUE;
}

static guint8 put_struct(GByteArray *out, gchar **at)
{
    while (!take(at, '}')) {
        guint at_type = out->len;
        wire_append_number(out, STOP, 1);
        wire_append_number(out, g_ascii_strtoll(*at, at, 10), 2);
        if (!take(at, ':'))
            g_error("expected a field at: %s", *at);
        guint8 type = put_value(out, at);
        out->data[at_type] = type;
    }
    wire_append_number(out, STOP, 1);
    return STRUCT;
}

static guint64 take_repeats(gchar **at)
{
    gchar *end = NULL;
    guint64 repeats = g_ascii_strtoull(*at, &end, 10);
    if (*end != '*')
        return 1;
    *at = end + 1;
    return repeats;
}

static guint8 put_container(GByteArray *out, gchar **at, guint8 type, gchar closer)
{
    guint width = type == MAP ? 2 : 1;
    guint8 types[2] = {STRING, STRING};
    guint64 count = 0;
    g_autoptr(GByteArray) items = g_byte_array_new();
    while (!take(at, closer)) {
        guint64 repeats = take_repeats(at);
        g_autoptr(GByteArray) item = g_byte_array_new();
        for (guint i = 0; i < width; i++)
            types[i] = put_value(item, at);
        for (guint64 i = 0; i < repeats; i++)
            g_byte_array_append(items, item->data, item->len);
        count += repeats;
    }
    g_byte_array_append(out, types, width);
    wire_append_number(out, count, 4);
    g_byte_array_append(out, items->data, items->len);
    return type;
}

static guint8 put_text(GByteArray *out, gchar **at)
{
    guint size = strcspn(*at, "'");
    wire_append_number(out, size, 4);
    g_byte_array_append(out, (const guint8 *)*at, size);
    *at += size + 1;
    return STRING;
}

static guint8 put_hex(GByteArray *out, gchar **at)
{
    guint size = strspn(*at, "0123456789abcdef") / 2;
    wire_append_number(out, size, 4);
    for (guint i = 0; i < size; i++, *at += 2)
        wire_append_number(out,
                           g_ascii_xdigit_value((*at)[0]) << 4 | g_ascii_xdigit_value((*at)[1]), 1);
    return STRING;
}

static guint8 put_letters(GByteArray *out, gchar **at)
{
    guint size = g_ascii_strtoull(*at, at, 10);
    wire_append_number(out, size, 4);
    g_byte_array_set_size(out, out->len + size);
    memset(out->data + out->len - size, 'a', size);
    return STRING;
}

static guint8 put_fixed(GByteArray *out, guint8 type, guint64 value, guint size)
{
    wire_append_number(out, value, size);
    return type;
}

static guint8 put_number(GByteArray *out, gchar **at)
{
    const gchar *start = *at;
    gint64 whole = g_ascii_strtoll(start, NULL, 10);
    union {
        gdouble value;
        guint64 bits;
    } real = {g_ascii_strtod(start, at)};
    if (*at == start)
        g_error("expected a value at: %s", start);
    switch (*(*at)++) {
    case 'd':
        return put_fixed(out, DOUBLE, real.bits, 8);
    case 'b':
        return put_fixed(out, BYTE, whole, 1);
    case 's':
        return put_fixed(out, I16, whole, 2);
    case 'i':
        return put_fixed(out, I32, whole, 4);
    default:
        (*at)--;
        return put_fixed(out, I64, whole, 8);
    }
}

static guint8 put_value(GByteArray *out, gchar **at)
{
    if (take(at, '{'))
        return put_struct(out, at);
    if (take(at, '['))
        return put_container(out, at, LIST, ']');
    if (take(at, '('))
        return put_container(out, at, SET, ')');
    if (take(at, '<'))
        return put_container(out, at, MAP, '>');
    if (take(at, '\''))
        return put_text(out, at);
    if (take(at, 'x'))
        return put_hex(out, at);
    if (take(at, '#'))
        return put_letters(out, at);
    if (take(at, 't'))
        return put_fixed(out, BOOL, 1, 1);
    return put_number(out, at);
}

void wire_append(GByteArray *out, const gchar *notation)
{
    gchar *at = (gchar *)notation;
    put_value(out, &at);
    if (*at != '\0')
        g_error("expected the end at: %s", at);
}
