package ballast.bridge.rebuild;

import ballast.bridge.base.TaskJar;
import ballast.bridge.read.Graph;
import ballast.bridge.rebuild.Specification.Addition;
import ballast.bridge.rebuild.Specification.Change;
import ballast.bridge.rebuild.Specification.Follower;
import ballast.task.routing.RouteOperator;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Task;

/**
 * Makes a statement what a {@link Specification} says, wholly or not at all. Each step first puts its own
 * undoing in a log.
 *
 * <p>A plan may be rebuilt twice: the analyzer hook makes a shuffle that it has added safe, and the
 * pre-execution hook does the rest. The second routing takes the place of the first, and a task that the
 * plan has already is not added again. No edit needs to know of that.
 */
public final class Rebuild {
    private final HiveConf conf;
    private final Deque<Runnable> undo = new ArrayDeque<>();

    private Rebuild(HiveConf conf) {
        this.conf = conf;
    }

    /** {@code roots} are the statement's first tasks; none before it is compiled. */
    public static void make(Specification wanted, List<Task<?>> roots, HiveConf conf, Overrides overrides) {
        Rebuild rebuild = new Rebuild(conf);
        try {
            wanted.settings.forEach((name, value) ->
                rebuild.change(conf.getRaw(name), value, text -> overrides.set(conf, name, text)));
            wanted.changes.forEach(rebuild::change);
            wanted.operators.forEach((place, all) ->
                all.forEach((served, addition) -> rebuild.add(place, served, addition)));
            rebuild.addTasks(wanted, roots);
            rebuild.undo.clear();
        } finally {
            while (!rebuild.undo.isEmpty()) {
                rebuild.undo.pop().run();
            }
        }
    }

    private <T> void change(Change<T> change) {
        change(change.before, change.after, change.setter);
    }

    private <T> void change(T before, T after, Consumer<T> setter) {
        undo.push(() -> setter.accept(before));
        setter.accept(after);
    }

    private void add(Place place, Operator<?> served, Addition addition) {
        Operator<?> added = addition.maker.get();
        TaskJar.send(conf, addition.graph.tez != null); // never undone: the analyzer hook's edits may need it
        if (place.side == Place.Side.FRONT) {
            interpose(added, served);
            return;
        }
        Operator<?> parent = addition.graph.parents(served).get(0);
        List<Operator<?>> children = Graph.children(parent);
        if (place == Place.ROUTER) {
            children.removeIf(old -> old instanceof RouteOperator && ((RouteOperator) old).sink() == served);
        }
        children.add(place.side == Place.Side.BEFORE ? 0 : children.size(), added);
        added.setParentOperators(listOf(parent));
        change(parent.getChildOperators(), children, parent::setChildOperators);
    }

    private void interpose(Operator<?> added, Operator<?> served) {
        Operator<?> parent = served.getParentOperators().get(0);
        List<Operator<?>> children = Graph.children(parent);
        children.set(children.indexOf(served), added);
        added.setParentOperators(listOf(parent));
        added.setChildOperators(listOf(served));
        change(parent.getChildOperators(), children, parent::setChildOperators);
        change(served.getParentOperators(), listOf(added), served::setParentOperators);
    }

    /** A plain ArrayList, since Hive changes these lists and Kryo must serialize them. */
    private static List<Operator<?>> listOf(Operator<?> operator) {
        return new ArrayList<>(Collections.singleton(operator));
    }

    /** Each follower goes directly after its leader, so the one with the last turn is added first. */
    private void addTasks(Specification wanted, List<Task<?>> roots) {
        Set<String> present = Graph.tasks(roots).stream().map(Task::getId).collect(Collectors.toSet());
        wanted.followers.values().stream().filter(follower -> !present.contains(follower.task.getId()))
            .sorted(Comparator.comparing((Follower follower) -> follower.turn).reversed())
            .forEachOrdered(follower -> follow(follower.leader, follower.task));
        for (Task<?> root : wanted.roots.values()) {
            if (!present.contains(root.getId())) {
                undo.push(() -> roots.remove(root));
                roots.add(root);
            }
        }
    }

    private void follow(Task<?> leader, Task<?> added) {
        undo.push(() -> {
            handOn(added, leader);
            leader.removeDependentTask(added);
        });
        handOn(leader, added);
        leader.addDependentTask(added);
    }

    /** Makes the tasks that wait for {@code from} wait for {@code to} instead. */
    private static void handOn(Task<?> from, Task<?> to) {
        for (Task<?> next : new ArrayList<Task<?>>(from.getChildTasks())) {
            from.removeDependentTask(next);
            to.addDependentTask(next);
        }
    }
}
