/* Writes Thrift's binary encoding from a short notation, with no help from the code under test.
 *
 *   {1:V 2:V}  struct     7     i64       'text'  string
 *   [V V]      list       7i    i32       x00ff   string, in hexadecimal
 *   (V V)      set        7s    i16       #9      string of 9 letters
 *   <K V K V>  map        7b    byte      t       true
 *   [9*V]      9 times V  0.5d  double
 */
#pragma once

#include <glib.h>

void wire_append(GByteArray *out, const gchar *notation);

/* `size` bytes of `value`, most significant first. */
void wire_append_number(GByteArray *out, guint64 value, guint size);
