/*
 * The answer to each of Hive's hooks. These functions fill in `reply`, and keep what the
 * statement's next request needs in `memo`.
 */
#pragma once

#include "memo.h"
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
