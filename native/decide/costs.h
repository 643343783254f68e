/* The cost model's constants. Work is counted in bytes of input on disk. All of them are rough:
 * they choose between plans, and never decide which rows are written. */
#pragma once

/* A reducer with less work than this is not worth starting. */
#define BALLAST_LEAST_TASK_BYTES (8.0 * (1 << 20))
/* A hot partition is not cut into files much smaller than this. */
#define BALLAST_GOOD_FILE_BYTES (32.0 * (1 << 20))

/* The write stage must be predicted to get this much faster. Even data has a higher bar: there the
 * whole gain is a guess at how unluckily Hive's hash will fall. */
#define BALLAST_LEAST_GAIN 1.25
#define BALLAST_LEAST_GAIN_EVEN 1.5
#define BALLAST_ANY_GAIN 1.001

/* What sorting and moving a byte adds to reading and writing it. */
#define BALLAST_SHUFFLE_COST 0.35
/* Tez makes this many mappers for each slot, when the input is large enough. */
#define BALLAST_MAPPER_WAVES 1.7
/* An open ORC or Parquet file holds its stream buffers even when it has few rows. */
#define BALLAST_OPEN_FILE_BYTES (4.0 * (1 << 20))
/* Of a task's memory, what open files may take. */
#define BALLAST_WRITER_MEMORY_SHARE 0.5

/* Moving files and registering partitions, after the job. The metastore's part is serial. */
#define BALLAST_LOAD_MILLIS_PER_PARTITION 10.0
#define BALLAST_LOAD_MILLIS_PER_FILE 15.0 /* shared among the load threads */

/* The routing that is shipped to each task lists at most this many cells. The rest hash. */
#define BALLAST_MAX_LISTED_CELLS 65536
