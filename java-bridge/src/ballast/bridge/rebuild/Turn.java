package ballast.bridge.rebuild;

/** The order in which Ballast's tasks run, where several come between one task and those that follow it. */
public enum Turn {
    /** First, since it settles which folder holds the job's files. */
    HANDOVER,
    RENUMBERING,
    PARTITION_GUARD
}
