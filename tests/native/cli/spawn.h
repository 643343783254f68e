/* Runs the real `ballast` in a scratch folder, which is each test's working directory. */
#pragma once

#include "base/json.h"
#include "suite.h"

#include <string.h>

/* Of the last run; valid until the next one. `json` is NULL unless the output parses. */
typedef struct {
    gchar *out, *err;
    json_object *json;
} Run;

extern Run last;

/* Gives each test an empty folder, and an environment without Hive. */
void use_scratch_folder(TCase *tests);

/* `arguments` is read by the shell, so it may redirect. Returns the exit status. */
gint ballast(const gchar *arguments);

/* These make folders as needed. */
void write_bytes(const gchar *path, gconstpointer bytes, gsize length);
void write_text(const gchar *path, const gchar *text);
void write_utf16(const gchar *path, const gchar *text);

/* Free with g_free(). */
gchar *read_text(const gchar *path);

/* The value at a JSON pointer in the last run's output, as text; NULL if there is none. */
const gchar *at(const gchar *pointer);

#define assert_at(pointer, value) ck_assert_pstr_eq(at(pointer), value)
#define assert_has(text, part) ck_assert_msg(strstr(text, part), "no '%s' in: %.2000s", part, text)
#define assert_lacks(text, part) ck_assert_msg(!strstr(text, part), "found '%s'", part)
