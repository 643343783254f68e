package ballast.hive;

/** Chooses between the jar's two copies of the bridge, one of which is compiled against Hive 3. */
final class Bridge {
    /**
     * A class that tells the two apart. The version would not, since a vendor's Hive 3 may have Hive 4's
     * classes.
     */
    private static final String OF_HIVE_4 = "org/apache/hadoop/hive/ql/DriverState.class";

    private Bridge() {
    }

    static Object make(ClassLoader loader, String name) throws ReflectiveOperationException {
        String copy = loader.getResource(OF_HIVE_4) == null ? "ballast.bridge3." : "ballast.bridge.";
        return loader.loadClass(copy + name).getConstructor().newInstance();
    }
}
