package ballast.bench;

import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * Draws each workload's statement time for stock Hive, for the fastest safe peer, and for Ballast.
 */
record Plot(Map<String, Race> races) {
    private static final int LABELS = 70;
    private static final int PANEL = 400;
    private static final int LONGEST = 230;
    private static final int TOP = 64;
    private static final int BAR = 15;
    private static final List<String> COLOURS = List.of("#9aa0a6", "#e0a030", "#1a66c2");
    private static final List<String> KEY =
        List.of("stock Hive", "the fastest safe setting by hand", "Ballast");

    String svg() {
        List<Race> shown = races.values().stream().filter(race -> race.plan(Plan.STOCK) != null).toList();
        StringBuilder svg = new StringBuilder(String.format("<svg xmlns='http://www.w3.org/2000/svg' "
            + "width='%d' height='%d' font-family='sans-serif' font-size='12'>%n"
            + "<rect width='100%%' height='100%%' fill='white'/>%n",
            LABELS + PANEL + 40, TOP + shown.size() * 4 * BAR));
        for (int i = 0; i < KEY.size(); i++) {
            int x = LABELS + new int[] {0, 100, 340}[i];
            svg.append(bar(x, 8, 12, i)).append(text(x + 17, 19, KEY.get(i)));
        }
        for (int row = 0; row < shown.size(); row++) {
            svg.append(text(8, TOP + (4 * row + 2) * BAR - 4, shown.get(row).name));
        }
        drawTimes(svg, shown);
        return svg.append("</svg>\n").toString();
    }

    private static void drawTimes(StringBuilder svg, List<Race> shown) {
        svg.append("<g font-weight='bold'>").append(text(LABELS, TOP - 12, "Statement time"))
            .append("</g>\n");
        double most = shown.stream().flatMap(race -> plans(race).stream()
            .map(plan -> race.median(plan, "statement"))).filter(seconds -> seconds > 0)
            .max(Comparator.naturalOrder()).orElse(1.0);
        for (int row = 0; row < shown.size(); row++) {
            Race race = shown.get(row);
            List<String> plans = plans(race);
            for (int i = 0; i < plans.size(); i++) {
                double seconds = race.median(plans.get(i), "statement");
                int y = TOP + (4 * row + i) * BAR;
                int width = (int) (LONGEST * seconds / most);
                if (seconds > 0) {
                    svg.append(bar(LABELS, y, width, i)).append(text(LABELS + width + 5, y + BAR - 4,
                        String.format("%.1f s, %,.0f files", seconds, race.median(plans.get(i), "files"))));
                }
            }
        }
    }

    private static List<String> plans(Race race) {
        return List.of(Plan.STOCK, race.bestPeer().orElse(""), Plan.BALLAST);
    }

    private static String bar(int x, int y, int width, int series) {
        return String.format("<rect x='%d' y='%d' width='%d' height='%d' fill='%s'/>%n", x, y, width, BAR - 2,
            COLOURS.get(series));
    }

    private static String text(int x, int y, String text) {
        return String.format("<text x='%d' y='%d'>%s</text>%n", x, y, text);
    }
}
