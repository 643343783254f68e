#include "remarks.h"

json_object *ballast_remarks_write(const GPtrArray *remarks)
{
    json_object *list = json_object_new_array();
    for (guint i = 0; i < remarks->len; i++) {
        const BallastRemark *self = ballast_remark_at(remarks, i);
        json_object *json = ballast_json_append_object(list);
        ballast_json_set_text(json, "rule", self->rule);
        ballast_json_set_text(json, "table", self->table);
        ballast_json_set_text(json, "message", self->message);
        json_object *numbers = ballast_json_add_object(json, "numbers");
        for (guint j = 0; j < self->numbers->len; j++) {
            const BallastRemarkNumber *figure =
                &g_array_index(self->numbers, BallastRemarkNumber, j);
            (figure->whole ? ballast_json_set_count : ballast_json_set_ratio)(numbers, figure->name,
                                                                              figure->value);
        }
        json_object_object_add(json, "statements", ballast_json_new_texts(self->statements));
    }
    return list;
}
