/* What each of Hive's hooks is told. These fill in `reply`, and keep what the statement's next
 * request needs in `memo`, which the bridge hands back unread:
 *
 *   evidence   the host's answers so far
 *   refused    why a move that is made before compilation may not be, by its name
 *   tried      the edits of the trial that was asked for last, and `trials`, how many there were
 *   inserts    for each: Hive's own `plan` and whether it `merges`, the `refusals`, and the moves
 *              that were `made`, with the `shaped_plan` and what they `kept`
 *   applied    whether those moves were handed to the bridge
 *   screened   why a trial could not pay
 *   spared     whether the history made a trial needless
 */
#pragma once

#include "recall.h"
#include "weighing.h"

typedef struct {
    const BallastReading *reading;
    const BallastSettings *settings;
    const BallastHost *host;
    json_object *memo;
    json_object *reply;
    const BallastRecall *recall;
} BallastAsking;

/* Asks for trials until it has settled on the edits to make before compilation. */
void ballast_answer_analyzer(const BallastAsking *asking);

/* Gives the decisions for the log, and the edits to the compiled plan. */
void ballast_answer_launch(const BallastAsking *asking);

/* Gives the records of what happened, once the statement has ended or failed. */
void ballast_answer_result(json_object *request, const BallastHost *host, json_object *reply);

/* Stores a run as failed, until its end says otherwise. */
void ballast_remember_start(json_object *run, const BallastHost *host);
