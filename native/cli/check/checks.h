/* The parts of `ballast check`. Each adds what it finds, good or bad. */
#pragma once

#include "cli/check/findings.h"
#include "cli/check/site.h"

/* Checks the jar and the library. `aux` lists folders and jars, with commas or colons between. */
void ballast_check_files(const gchar *aux, BallastFindings *findings);

void ballast_check_hooks(const BallastSite *site, BallastFindings *findings);

/* Ballast's own settings, and those of Hive's that it depends on. */
void ballast_check_settings(const BallastSite *site, BallastFindings *findings);

void ballast_check_logging(const gchar *conf, BallastFindings *findings);
