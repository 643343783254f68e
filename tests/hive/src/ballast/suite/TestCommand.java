package ballast.suite;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.ClassNameFilter;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** Runs the JUnit tests that fit a tag expression: all, or those then named as Class or Class#method. */
public final class TestCommand implements TestExecutionListener {
    private long started;

    private TestCommand() {
    }

    public static void main(String[] args) {
        List<String> names = new ArrayList<>(List.of(args));
        String tags = names.remove(0);
        PostDiscoveryFilter named = test -> FilterResult.includedIf(names.isEmpty()
            || test.getSource().orElse(null) instanceof MethodSource method && names.stream()
                .map(name -> name.contains("#") ? name : name + "#")
                .anyMatch((method.getClassName() + "#" + method.getMethodName())
                    .replaceFirst(".*\\.", "")::startsWith));
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        LauncherFactory.create().execute(LauncherDiscoveryRequestBuilder.request()
            .selectors(DiscoverySelectors.selectPackage("ballast"))
            .filters(ClassNameFilter.includeClassNamePatterns(".*Test"), named,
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
            System.out.printf("  %-6s %s (%.1f s)%n", result.getThrowable().isEmpty() ? "ok"
                : result.getStatus() == TestExecutionResult.Status.ABORTED ? "skip" : "FAILED",
                test.getDisplayName(), (System.nanoTime() - started) / 1e9);
            result.getThrowable().ifPresent(failure -> System.out.println("         "
                + failure.toString().lines().findFirst().orElse("")));
        }
    }
}
