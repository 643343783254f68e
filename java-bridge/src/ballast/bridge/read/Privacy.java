package ballast.bridge.read;

import ballast.bridge.dialect.Dialect;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.hooks.HookUtils;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAccessControlException;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthorizer;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthzContext;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthzPluginException;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveOperationType;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HivePrivilegeObject;
import org.apache.hadoop.hive.ql.session.SessionState;

/** What the statement's user, or a reader of the logs, must not learn from Ballast. */
public final class Privacy {
    private Privacy() {
    }

    /** A user may be allowed to insert into a table, or to read some columns, and no more. */
    public static boolean mayRead(HiveConf conf, Table table) throws HiveAuthzPluginException {
        HiveAuthorizer authorizer = SessionState.get().getAuthorizerV2();
        if (authorizer == null || !conf.getBoolVar(HiveConf.ConfVars.HIVE_AUTHORIZATION_ENABLED)
            || table.isTemporary() || table.isDummyTable() || table.getTTable().getCreateTime() == 0) {
            return true;
        }
        try {
            authorizer.checkPrivileges(HiveOperationType.QUERY, Collections.singletonList(whole(table)),
                Collections.emptyList(), context(conf));
            return true;
        } catch (HiveAccessControlException e) {
            return false;
        }
    }

    /**
     * Whether a mask or a row filter applies to any of the tables. Their values are then private: statistics
     * know nothing of masks and row filters, and a sample cannot apply every filter.
     */
    public static boolean transforms(HiveConf conf, Collection<Table> tables) throws HiveException {
        return !transformed(conf, tables).isEmpty();
    }

    /** A view may be a user's only way into a table, so its values are kept private as under a row filter. */
    public static boolean hasGuardedView(HiveConf conf, Collection<Table> tables) {
        return conf.getBoolVar(HiveConf.ConfVars.HIVE_AUTHORIZATION_ENABLED)
            && tables.stream().anyMatch(Table::isView);
    }

    /** The row filter and the masks that the compiler will put round a table, as expressions. */
    public static List<String> policies(HiveConf conf, Table table) throws HiveException {
        List<String> expressions = new ArrayList<>();
        for (HivePrivilegeObject policy : transformed(conf, Collections.singleton(table))) {
            expressions.add(policy.getRowFilterExpression());
            expressions.addAll(orNone(policy.getCellValueTransformers()));
            expressions.removeIf(text -> StringUtils.isBlank(text) || policy.getColumns().contains(text));
        }
        return expressions;
    }

    /** Ranger always says that it needs to transform, so only its answer for these tables tells. */
    private static List<HivePrivilegeObject> transformed(HiveConf conf, Collection<Table> tables)
        throws HiveException {
        HiveAuthorizer authorizer = SessionState.get().getAuthorizerV2();
        return orNone(authorizer == null || !authorizer.needTransform() ? null : authorizer
            .applyRowFilterAndColumnMasking(context(conf),
                tables.stream().map(Privacy::whole).collect(Collectors.toList())));
    }

    /** Ballast repeats statements in logs, which is what an admin's redactor is there to stop. */
    public static boolean redacts(HiveConf conf, String command) throws Exception {
        return !command.equals(HookUtils.redactLogString(conf, command));
    }

    private static <T> List<T> orNone(List<T> list) {
        return list == null ? Collections.emptyList() : list;
    }

    private static HivePrivilegeObject whole(Table table) {
        return Dialect.privilege(table,
            table.getAllCols().stream().map(FieldSchema::getName).collect(Collectors.toList()));
    }

    private static HiveAuthzContext context(HiveConf conf) {
        HiveAuthzContext.Builder context = new HiveAuthzContext.Builder();
        context.setCommandString(conf.getQueryString());
        context.setUserIpAddress(SessionState.get().getUserIpAddress());
        context.setForwardedAddresses(SessionState.get().getForwardedAddresses());
        return context.build();
    }
}
