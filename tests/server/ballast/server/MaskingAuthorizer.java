package ballast.server;

import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.security.HiveAuthenticationProvider;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAccessControlException;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthorizer;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthorizerFactory;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthzSessionContext;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveMetastoreClientFactory;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HivePrivilegeObject;

/**
 * Policies as Ranger would serve them, by the table's name: masked_* shows one letter of k,
 * filtered_* hides the rows where k is 'hot', and forbidden_* may not be read.
 */
public final class MaskingAuthorizer implements HiveAuthorizerFactory {
    @Override
    @SuppressWarnings("unchecked")
    public HiveAuthorizer createHiveAuthorizer(HiveMetastoreClientFactory metastore, HiveConf conf,
                                               HiveAuthenticationProvider user,
                                               HiveAuthzSessionContext session) {
        return (HiveAuthorizer) Proxy.newProxyInstance(getClass().getClassLoader(),
            new Class<?>[] {HiveAuthorizer.class}, (proxy, method, arguments) -> {
                switch (method.getName()) {
                    case "needTransform": return true;
                    case "getVersion": return HiveAuthorizer.VERSION.V1;
                    case "filterListCmdObjects": return arguments[0];
                    case "applyRowFilterAndColumnMasking":
                        return transform((List<HivePrivilegeObject>) arguments[1]);
                    case "checkPrivileges": return check((List<HivePrivilegeObject>) arguments[1]);
                    default: return null;
                }
            });
    }

    private static Object check(List<HivePrivilegeObject> inputs) throws HiveAccessControlException {
        if (inputs != null && inputs.stream().anyMatch(input -> ("" + input.getObjectName())
            .startsWith("forbidden_"))) {
            throw new HiveAccessControlException("Permission denied");
        }
        return null;
    }

    private static List<HivePrivilegeObject> transform(List<HivePrivilegeObject> tables) {
        List<HivePrivilegeObject> changed = new ArrayList<>();
        for (HivePrivilegeObject table : tables) {
            boolean masked = table.getObjectName().startsWith("masked_");
            if (masked || table.getObjectName().startsWith("filtered_")) {
                table.setRowFilterExpression(masked ? null : "k <> 'hot'");
                table.setCellValueTransformers(table.getColumns().stream()
                    .map(column -> masked && column.equals("k") ? "substr(k, 1, 1)" : column)
                    .collect(Collectors.toList()));
                changed.add(table);
            }
        }
        return changed;
    }
}
