/* The parts of each view that are about time: see statements.h. */
#pragma once

#include "cli/report/statements.h"

void ballast_time_terminal_savings(GString *out, const BallastStatements *statements);
void ballast_time_terminal_gainers(GString *out, const BallastStatements *statements);
void ballast_time_terminal_waste(GString *out, const BallastStatements *statements);
/* The guard, the recurring statements, and the contradicted predictions. */
void ballast_time_terminal_history(GString *out, const BallastStatements *statements);

void ballast_time_html_savings(GString *out, const BallastStatements *statements);
void ballast_time_html_waste(GString *out, const BallastStatements *statements);
void ballast_time_html_history(GString *out, const BallastStatements *statements);

void ballast_time_json(json_object *root, const BallastStatements *statements);
