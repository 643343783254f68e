package ballast.hive;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.hooks.ReadEntity;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthorizer;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthzContext;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HivePrivilegeObject;
import org.apache.hadoop.hive.ql.session.SessionState;

/** Whether a partition value that Ballast learns may be one that the user must not see. */
final class Privacy {
    private Privacy() {
    }

    /**
     * Statistics know nothing of masks and row filters, and a sample cannot apply every filter. A
     * view may be a user's only way into a table, so it counts as a row filter.
     */
    static boolean hidesValues(HiveConf conf, Collection<ReadEntity> inputs, Table target)
        throws SemanticException {
        SessionState session = SessionState.get();
        HiveAuthorizer authorizer = session.getAuthorizerV2();
        List<Table> tables = inputs.stream().filter(input -> input.getType() == ReadEntity.Type.TABLE)
            .map(ReadEntity::getTable).collect(Collectors.toList());
        if (conf.getBoolVar(HiveConf.ConfVars.HIVE_AUTHORIZATION_ENABLED)
            && tables.stream().anyMatch(Table::isView)) {
            return true;
        }
        if (authorizer == null || !authorizer.needTransform()) {
            return false;
        }
        tables.add(target);
        List<HivePrivilegeObject> objects = new ArrayList<>();
        for (Table table : tables) {
            objects.add(new HivePrivilegeObject(table.getDbName(), table.getTableName(),
                table.getAllCols().stream().map(FieldSchema::getName).collect(Collectors.toList())));
        }
        HiveAuthzContext.Builder context = new HiveAuthzContext.Builder();
        context.setCommandString(conf.getQueryString());
        context.setUserIpAddress(session.getUserIpAddress());
        context.setForwardedAddresses(session.getForwardedAddresses());
        List<HivePrivilegeObject> transformed =
            authorizer.applyRowFilterAndColumnMasking(context.build(), objects);
        return transformed != null && !transformed.isEmpty();
    }
}
