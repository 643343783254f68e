package ballast.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import java.util.stream.Collectors;

/** A race as a Markdown table, and as JSON. docs/contributing.md has the fields. */
final class Report {
    static final ObjectMapper JSON = new ObjectMapper();

    private Report() {
    }

    static void print(Race race) {
        System.out.printf("%n### `%s`, %,d rows%n%n", race.name, race.track.rows);
        System.out.println("| plan | statement, s (range) | hook | job | loading | slowest writer | CPU "
            + "| writers | files | MB |\n|" + " --- |".repeat(10));
        for (Plan plan : race.laps.keySet()) {
            Map<String, Spread> all = race.measures(plan);
            Spread whole = all.get("statement");
            System.out.printf("| %s | %.1f (%.1f-%.1f) | %s | %s | %s | %s | %s | %s | %s | %.0f |%n",
                plan.name(), whole.median(), whole.least(), whole.most(), show(all, "hook", 2),
                show(all, "job", 1), show(all, "loading", 1), show(all, "slowest_writer", 1),
                show(all, "cpu", 0), show(all, "writers", 0), show(all, "files", 0),
                all.get("bytes").median() / 1e6);
        }
        if (!race.sameAs.isEmpty()) {
            System.out.println(race.sameAs.entrySet().stream()
                .map(same -> "\"" + same.getKey() + "\" as \"" + same.getValue() + "\"")
                .collect(Collectors.joining("; ", "\nHive plans ", ".")));
        }
        race.failed.forEach((plan, error) -> System.out.printf("%n\"%s\" failed: %s%n", plan, error));
        race.notApplicable.forEach((plan, why) -> System.out.printf("%n\"%s\" is not applicable: %s.%n", plan,
            why));
    }

    private static String show(Map<String, Spread> all, String measure, int decimals) {
        return all.containsKey(measure) ? String.format("%,." + decimals + "f", all.get(measure).median())
            : "-";
    }

    static ObjectNode json(Race race) {
        ObjectNode json = JSON.createObjectNode().put("workload", race.name).put("rows", race.track.rows)
            .putPOJO("same_as", race.sameAs).putPOJO("failed", race.failed)
            .putPOJO("not_applicable", race.notApplicable);
        ArrayNode plans = json.putArray("plans");
        race.laps.forEach((plan, laps) -> {
            ArrayNode runs = plans.addObject().put("name", plan.name())
                .put("safe", plan.kind() != Plan.Kind.UNSAFE)
                .putPOJO("settings", plan.settings()).put("statement", plan.statement())
                .putPOJO("measures", race.measures(plan)).putArray("runs");
            laps.forEach(lap -> runs.addObject().putPOJO("measures", lap.measures())
                .putPOJO("tasks", lap.run().tasks()).putPOJO("records", lap.run().records()));
        });
        return json;
    }
}
