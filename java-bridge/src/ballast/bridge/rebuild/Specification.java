package ballast.bridge.rebuild;

import ballast.bridge.read.Graph;
import ballast.bridge.read.Syntax;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.parse.ASTNode;

/**
 * How a statement is to differ from what it is now. Edits fill this in and change nothing themselves, so
 * each sees the plan as it was recognised, whatever their order. {@link Rebuild} then makes it so.
 */
public final class Specification {
    /** A new value for something in the parse tree or the plan, and the value that undoes it. */
    static final class Change<T> {
        final T before;
        final T after;
        final Consumer<T> setter;

        Change(T before, T after, Consumer<T> setter) {
            this.before = before;
            this.after = after;
            this.setter = setter;
        }
    }

    /** An operator to add to a job. It is made once all values are changed, so it may read the new ones. */
    static final class Addition {
        final Graph graph;
        final Supplier<Operator<?>> maker;

        Addition(Graph graph, Supplier<Operator<?>> maker) {
            this.graph = graph;
            this.maker = maker;
        }
    }

    /** A task to run after {@code leader}, and before all that waited for that. */
    static final class Follower {
        final Turn turn;
        final Task<?> leader;
        final Task<?> task;

        Follower(Turn turn, Task<?> leader, Task<?> task) {
            this.turn = turn;
            this.leader = leader;
            this.task = task;
        }
    }

    final Map<String, String> settings = new LinkedHashMap<>();
    final List<Change<?>> changes = new ArrayList<>();
    /** For each place, by the operator of Hive's that is served. */
    final Map<Place, Map<Operator<?>, Addition>> operators = new EnumMap<>(Place.class);
    /** These two are by the task's id. Edits that ask for the same id get one task. */
    final Map<String, Follower> followers = new LinkedHashMap<>();
    final Map<String, Task<?>> roots = new LinkedHashMap<>();

    /** One of Hive's settings, for this statement alone. */
    public void set(String name, String value) {
        settings.put(name, value);
    }

    public <T> void change(T before, T after, Consumer<T> setter) {
        changes.add(new Change<>(before, after, setter));
    }

    /** Tokens are not touched, so masking, which parses the text again, finds what it expects. */
    public void replaceChildren(ASTNode node, List<ASTNode> children) {
        change(Syntax.children(node), children, wanted -> {
            while (node.getChildCount() > 0) {
                node.deleteChild(0);
            }
            wanted.forEach(node::addChild);
        });
    }

    /** Puts an operator in a place next to {@code served}, which is Hive's operator in {@code graph}. */
    public void put(Place place, Graph graph, Operator<?> served, Supplier<Operator<?>> maker) {
        at(place).put(served, new Addition(graph, maker));
    }

    /** The same, unless another edit {@linkplain #put puts} an operator there, before or after. */
    public void putIfFree(Place place, Graph graph, Operator<?> served, Supplier<Operator<?>> maker) {
        at(place).putIfAbsent(served, new Addition(graph, maker));
    }

    private Map<Operator<?>, Addition> at(Place place) {
        return operators.computeIfAbsent(place, unused -> new LinkedHashMap<>());
    }

    /** Has {@code task} run after {@code leader}, and before all that waited for that. */
    public void follow(Turn turn, Task<?> leader, Task<?> task) {
        followers.putIfAbsent(task.getId(), new Follower(turn, leader, task));
    }

    /** Adds a task to the statement's roots, which start first. */
    public void addRoot(Task<?> task) {
        roots.putIfAbsent(task.getId(), task);
    }
}
