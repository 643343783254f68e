#!/bin/sh
# Usage: generate.sh THRIFT IDL DIR
# Runs Thrift's c_glib generator, and mends what it writes for use in a long-lived server.
set -eu

"$1" --gen c_glib -out "$3" "$2"
cd "$3"
types=hms_metastore_types

# Applies an edit, and stops the build if another release of the generator has made it miss.
mend() {
    sed -E "$1" $types.c >$types.tmp
    if cmp -s $types.c $types.tmp; then
        echo "$0: nothing in $types.c matches: $1" >&2
        exit 1
    fi
    mv $types.tmp $types.c
}

# A finalizer that does not chain up leaks GObject's own data for each struct.
parent='G_OBJECT_CLASS (g_type_class_peek (THRIFT_TYPE_STRUCT))'
mend "/^hms_.*_finalize /,/^}/ s/^}/  $parent->finalize (object); }/"

# A map's entry leaks when the reply ends inside it.
mend 's/gchar \* ((key|val)[0-9]+ = NULL;)/g_autofree gchar * \1/'
mend 's/GPtrArray \* (val[0-9]+ = g_ptr_array_new)/g_autoptr (GPtrArray) \1/'
mend '/g_hash_table_insert/ s/\(gpointer\) ((key|val)[0-9]+)/g_steal_pointer (\&\1)/g'

# The get_type() functions race, so offer one call that registers every type a client uses.
{
    echo 'void hms_ref_classes (void) {'
    sed -nE '/_(args|result)_get_type/d
        s/^GType (hms_.*_get_type) .*/  g_type_class_ref (\1 ());/p' $types.h
    echo '  g_type_class_ref (HMS_TYPE_METASTORE_CLIENT);'
    echo '}'
} >>hms_metastore.c
echo 'void hms_ref_classes (void);' >>hms_metastore.h
