package org.apache.tez.dag.app.launcher;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.LocalResource;

/**
 * Stands in for Tez's class of this name, in the sandbox only. In local mode Tez copies Hive's jar
 * for every container that it starts, where a cluster's node does so once. This links instead.
 */
public class TezLocalCacheManager {
    private final Map<String, LocalResource> resources;

    public TezLocalCacheManager(Map<String, LocalResource> resources, Configuration conf) {
        this.resources = resources;
    }

    /** The working folder is shared with the other slot, which may be reading a link. */
    public void localize() throws IOException {
        Path folder = Paths.get("").toRealPath();
        for (Map.Entry<String, LocalResource> resource : resources.entrySet()) {
            Path link = Files.createSymbolicLink(folder.resolve(UUID.randomUUID().toString()),
                Paths.get(resource.getValue().getResource().getFile()));
            Files.move(link, folder.resolve(resource.getKey()), StandardCopyOption.ATOMIC_MOVE);
        }
    }

    public void cleanup() {
        // The links go with the sandbox's folder.
    }
}
