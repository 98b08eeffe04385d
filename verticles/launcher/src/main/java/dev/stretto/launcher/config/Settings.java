package dev.stretto.launcher.config;

import dev.stretto.catalog.Catalogs;
import dev.stretto.model.settings.DispatchSettings;
import dev.stretto.model.settings.PlannerSettings;
import dev.stretto.model.settings.SchedulerSettings;
import dev.stretto.model.settings.WorkerSettings;
import dev.stretto.model.table.CatalogConfig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a conf file can say.
 *
 * @param data a folder to serve as schema {@code default} of the catalog {@code files}
 * @param writable whether queries may write to that folder
 * @param trustedNetwork lets the node listen beyond loopback with no TLS or passwords
 * @param drainTimeout how long a node that is told to stop may take to finish its work
 */
public record Settings(
    @Nullable Path data,
    boolean writable,
    Map<String, FileCatalog> catalogs,
    boolean trustedNetwork,
    Duration drainTimeout,
    DispatchSettings http,
    ClusterSettings cluster,
    PlannerSettings planner,
    SchedulerSettings scheduler,
    WorkerSettings worker) {
  static final String DATA_CATALOG = "files";
  static final String DATA_SCHEMA = "default";

  /** A catalog of files, with a folder for each schema. */
  public record FileCatalog(Map<String, Path> schemas, boolean writable) {}

  static Settings defaults() {
    return new Settings(
        null,
        false,
        Map.of(),
        false,
        Duration.ofMinutes(2),
        DispatchSettings.defaults(),
        ClusterSettings.defaults(),
        PlannerSettings.defaults(),
        SchedulerSettings.defaults(),
        WorkerSettings.defaults());
  }

  public static SettingsBuilder builder() {
    return new SettingsBuilder();
  }

  public List<CatalogConfig> catalogConfigs() {
    List<CatalogConfig> configs = new ArrayList<>(Catalogs.builtIn());
    if (data != null) {
      configs.add(config(DATA_CATALOG, new FileCatalog(Map.of(DATA_SCHEMA, data), writable)));
    }
    catalogs.forEach((name, catalog) -> configs.add(config(name, catalog)));
    Set<String> names = new HashSet<>(Set.of("system"));
    for (CatalogConfig config : configs) {
      if (!names.add(config.name())) {
        throw new StartupException("There is already a catalog named " + config.name());
      }
    }
    return configs;
  }

  private static CatalogConfig config(String name, FileCatalog catalog) {
    if (catalog == null || catalog.schemas() == null) {
      throw new StartupException("Catalog " + name + " needs schemas, each with its folder");
    }
    Map<String, String> folders = new HashMap<>();
    catalog
        .schemas()
        .forEach(
            (schema, folder) -> {
              if (folder == null || !Files.isDirectory(folder)) {
                throw new StartupException("Catalog " + name + ": " + folder + " is not a folder");
              }
              folders.put(schema.toLowerCase(Locale.ROOT), folder.toString());
            });
    return new CatalogConfig(name.toLowerCase(Locale.ROOT), "files", folders, catalog.writable());
  }
}
