/* The cost function's constants. They choose between plans, and never decide which rows are
 * written.
 *
 * Work is counted in bytes of plain text that a reducer receives and writes, and then turned
 * into seconds. All is fitted to text copied into ORC: docs/benchmark.md has the method and the
 * error. fit.c scales them to the cluster. */
#pragma once

#define BALLAST_SECONDS_PER_BYTE 30e-9
/* What every statement takes: to compile, to start its job, and to store statistics. */
#define BALLAST_START_SECONDS 1.0
/* What one more stage of tasks may take to start. */
#define BALLAST_STAGE_SECONDS 0.5
/* What a new container on YARN takes to start its JVM and load its classes. */
#define BALLAST_CONTAINER_SECONDS 3.0

/*
 * A statement's own history may scale its price by at most this factor. Any time beyond that is
 * taken for work that no move changes, such as a join.
 */
#define BALLAST_MOST_STATEMENT_FACTOR 2.5

/* What a mapper spends to read a byte, with its column statistics. */
#define BALLAST_READ_COST 0.5
/* What a shuffle adds: sorting in the mapper, and fetching and merging in the reducer. */
#define BALLAST_SEND_COST 0.22
#define BALLAST_RECEIVE_COST 0.22
#define BALLAST_SHUFFLE_COST (BALLAST_SEND_COST + BALLAST_RECEIVE_COST)
/* What the sorted shuffle adds on each side for a bucketed table. It sends the bucket's number as
 * text, and its writer works out the file's name again for every row. */
#define BALLAST_BUCKET_SEND_COST 0.3
#define BALLAST_BUCKET_RECEIVE_COST 0.15

/* What the gate, which picks out the rows for lanes, adds to each byte that passes it. */
#define BALLAST_GATE_COST 0.02
/* What whole batches save a writer, and what the kernel's statistics save a mapper. */
#define BALLAST_BATCH_SAVING 0.2
#define BALLAST_SKETCH_SAVING 0.2
/* Sending and merging one feeder's sketch of one column of one partition, as a share of
 * ballast.file.cost.bytes. */
#define BALLAST_SKETCH_FILE_SHARE 0.03
/*
 * The share of a shuffle's cost that is left with blocks. Little is saved where a feeder cuts its
 * rows among reducers, since each row must still be serialized for the journal.
 */
#define BALLAST_BLOCKS_SHARE 0.6
#define BALLAST_CUT_BLOCKS_SHARE 0.95

/*
 * A span is the rows that a feeder holds back to sort and pack into blocks. It takes this share of
 * Tez's sort buffer, but at most so many bytes and this share of the heap. A block is sized so that
 * a span makes BALLAST_BLOCKS_IN_SPAN of them. A reducer's merge has a span's worth of memory, so
 * it can hold one block from each of that many spans before it needs the disk.
 */
#define BALLAST_SPAN_SORT_SHARE 0.25
#define BALLAST_MOST_SPAN_BYTES (64.0 * (1 << 20))
#define BALLAST_SPAN_HEAP_SHARE 0.05
#define BALLAST_BLOCKS_IN_SPAN 256
/*
 * The span's share of the heap applies to what the hash tables of map joins leave free. At least
 * this share of the heap is taken to be free.
 */
#define BALLAST_LEAST_HEAP_LEFT 0.1

/* A feeder considers a lane for a partition that has at least this share of its rows. */
#define BALLAST_LEAST_LANE_SHARE 0.05
#define BALLAST_MOST_LANES 16
/*
 * The share of the rows that is assumed to get lanes when no evidence shows it. The gate costs
 * little where it finds no heavy partition, so it is worth trying.
 */
#define BALLAST_GUESSED_LANE_SHARE 0.5
/*
 * While rows wait for their lane to open they are Java objects, which may take this many times the
 * rows' bytes.
 */
#define BALLAST_HELD_ROWS_MEMORY 12
/*
 * The share of the lanes' memory that their open files may fill with buffered rows. The rest is
 * needed because writing a stripe out copies it once more.
 */
#define BALLAST_BUFFERED_SHARE 0.5
/* Of a task's heap, the most that Tez gives its sort buffers. */
#define BALLAST_MOST_SORT_SHARE 0.7

/* A reducer with less work than this is not worth starting. */
#define BALLAST_LEAST_TASK_BYTES (8.0 * (1 << 20))
/* A hot partition is not cut into files much smaller than this. */
#define BALLAST_GOOD_FILE_BYTES (32.0 * (1 << 20))
/*
 * Say that a partition is spread over 4 reducers, so in 4 pieces. Each feeder sends all its rows of
 * that partition to one piece, if that overfills no piece by more than the slack, and there are
 * this many feeders for each piece. A clustered key, whose rows lie in only some feeders, needs
 * more.
 */
#define BALLAST_FEEDER_SLACK 0.2
#define BALLAST_FEEDERS_PER_PIECE 1.5
#define BALLAST_FEEDERS_PER_PIECE_CLUSTERED 4.0
/*
 * Otherwise each feeder cuts its rows among the pieces. A later attempt must repeat that cut, and
 * holds this many bytes for each row that was moved, in at most this share of its heap.
 */
#define BALLAST_MOVED_ROW_BYTES 16.0
#define BALLAST_MOVED_ROWS_MEMORY_SHARE 0.125
/*
 * A feeder that cuts its rows is told how many to expect. From this confidence on, it is told the
 * estimate. Below that, or for a clustered key, it is told fewer: too few costs a range query a
 * little, but too many leaves reducers idle.
 */
#define BALLAST_SURE_CONFIDENCE 0.85
#define BALLAST_EXPECTED_SHARE_CLUSTERED 0.1

/* Of ballast.file.cost.bytes, this share falls on the task that writes the file. The rest falls on
 * loading it and on its readers, which get no faster with the statement's slots. */
#define BALLAST_WRITERS_FILE_SHARE 0.5
#define BALLAST_LATER_FILE_THREADS 2.0

/* On an object store, each file takes about six calls of 50 ms to be written, renamed twice and
 * listed, which Hive shares among 15 threads. A rename copies the file's bytes. A transactional
 * table's files are written in place. */
#define BALLAST_OBJECT_FILE_SECONDS 0.02
#define BALLAST_OBJECT_RENAMED_SHARE 0.67
#define BALLAST_OBJECT_BYTE_SECONDS 2e-9

/* Hive's job that merges files has a task for each partition, which copies ORC stripes. */
#define BALLAST_MERGE_START_SECONDS 0.2
#define BALLAST_MERGE_TASK_SECONDS 0.025
#define BALLAST_MERGE_FILE_SECONDS 0.002
#define BALLAST_MERGE_BYTE_SECONDS 2e-9
#define BALLAST_MERGED_FILE_BYTES 256e6
/* The size of a written file, for each byte of plain text. */
#define BALLAST_YIELD 0.3
/*
 * Where Hive merges small files, a piece of a partition is cut only if its file is expected to be
 * this many times hive.merge.smallfiles.avgsize. It must also reach that size if each row takes
 * only one byte on disk.
 */
#define BALLAST_MERGE_MARGIN 4

/*
 * The doubt: a candidate must beat Hive's own plan by BALLAST_DOUBT of that plan's time. On even
 * data the whole gain of routing is a guess at how unluckily Hive's hash will fall, so there it
 * must also gain BALLAST_DOUBT_EVEN of the write stage. With ballast.min.bytes=0 it needs only
 * BALLAST_DOUBT_LEAST.
 */
#define BALLAST_DOUBT 0.05
#define BALLAST_DOUBT_EVEN 0.25
#define BALLAST_DOUBT_LEAST 0.001
/* A writer with this many times its even share holds up the rest. */
#define BALLAST_STRAGGLER 1.25

/* Tez makes this many mappers for each slot, when the input is large enough. */
#define BALLAST_MAPPER_WAVES 1.7
/* An open file holds buffers even when it has few rows. ORC has about two streams for each column,
 * and shrinks them to a share of the stripe for a wide table. Its encoders, and the dictionary of
 * each text column, do not shrink. */
#define BALLAST_OPEN_STREAMS_BYTES (0.5 * (1 << 20))
#define BALLAST_OPEN_STRIPE_SHARE 0.25
#define BALLAST_OPEN_ENCODER_BYTES (24.0 * (1 << 10))
#define BALLAST_OPEN_DICTIONARY_BYTES (160.0 * (1 << 10))
#define BALLAST_OPEN_FILE_BYTES (4.0 * (1 << 20)) /* of text or Avro, with HDFS's packets */
/* The live heap of Parquet 1.13's writer with Snappy, beyond the row group that it counts: for a
 * file, and for a column's dictionary once a page of 20,000 different numbers or short texts is in
 * it. A dictionary takes up to so many times the bytes of its values. */
#define BALLAST_PARQUET_FILE_BYTES (1.2 * (1 << 20))
#define BALLAST_PARQUET_NUMBERS_BYTES (0.75 * (1 << 20))
#define BALLAST_PARQUET_TEXTS_BYTES (3.0 * (1 << 20))
#define BALLAST_PARQUET_DICTIONARY_FACTOR 12
/* Of a task's memory, what open files may take. */
#define BALLAST_WRITER_MEMORY_SHARE 0.5
/* Past this share the task is expected to fail, so even a slower plan is better. */
#define BALLAST_FATAL_MEMORY_SHARE 0.75

/* Moving files and registering partitions, after the job. The metastore's part is serial. These are
 * for a metastore and a file system across a network, so they are above what the sandbox takes. */
#define BALLAST_LOAD_MILLIS_PER_PARTITION 10.0
#define BALLAST_BULK_LOAD_SHARE 0.5        /* the share of that left with the move `load` */
#define BALLAST_LOAD_MILLIS_PER_FILE 15.0  /* shared among the load threads */
#define BALLAST_LOAD_MILLIS_PER_SKETCH 0.1 /* a column's statistics, of one partition */
/* Hive's default count of threads that load partitions, and of threads that move files. */
#define BALLAST_HIVES_POOL 15

/* The routing that is shipped to each task lists at most this many cells. The rest are hashed. */
#define BALLAST_MAX_LISTED_CELLS 65536
