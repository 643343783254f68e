package ballast.sandbox;

import java.io.PrintWriter;
import java.util.Arrays;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.ClassNameFilter;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** Runs the named JUnit classes, those tagged slow, or the rest, with a line for each test. */
public final class TestCommand implements TestExecutionListener {
    private long started;

    private TestCommand() {
    }

    public static void main(String[] args) {
        boolean slow = Arrays.equals(args, new String[] {"--slow"});
        String tags = slow ? "slow" : args.length == 0 ? "!slow" : "any() | none()";
        String[] patterns = slow || args.length == 0 ? new String[] {".*Test"}
            : Arrays.stream(args).map(name -> ".*\\." + name).toArray(String[]::new);
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        LauncherFactory.create().execute(LauncherDiscoveryRequestBuilder.request()
            .selectors(DiscoverySelectors.selectPackage("ballast"))
            .filters(ClassNameFilter.includeClassNamePatterns(patterns),
                TagFilter.includeTags(tags)).build(),
            listener, new TestCommand());

        TestExecutionSummary summary = listener.getSummary();
        summary.printFailuresTo(new PrintWriter(System.out), 12);
        System.out.printf("%d passed, %d failed%n", summary.getTestsSucceededCount(),
            summary.getTotalFailureCount());
        System.exit(summary.getTotalFailureCount() > 0 || summary.getTestsFoundCount() == 0 ? 1 : 0);
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        started = System.nanoTime();
        if (!test.isTest() && test.getParentId().isPresent()) {
            System.out.println(test.getDisplayName());
        }
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        if (test.isTest()) {
            System.out.printf("  %-6s %s (%.1f s)%n", result.getThrowable().isEmpty() ? "ok" : "FAILED",
                test.getDisplayName(), (System.nanoTime() - started) / 1e9);
        }
    }
}
