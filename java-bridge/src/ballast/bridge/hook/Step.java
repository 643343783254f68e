package ballast.bridge.hook;

/** Work that may fail in any way. */
interface Step {
    void run() throws Exception;
}
