package dev.stretto.catalog;

import dev.stretto.catalog.files.FilesConnector;
import dev.stretto.catalog.generated.GeneratedConnector;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.table.CatalogConfig;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** A process's connectors, by catalog name. Opening one is cheap and reads nothing. */
public final class Catalogs {
  private record Open(CatalogConfig config, Connector connector) {}

  private final Map<String, Open> catalogs = new ConcurrentHashMap<>();

  /** A worker starts with none, and learns them from its coordinators. */
  public Catalogs(List<CatalogConfig> configs) {
    learn(configs);
  }

  /** The generated catalogs, which every cluster has. */
  public static List<CatalogConfig> builtIn() {
    return List.of(
        new CatalogConfig("tpch", "tpch", Map.of(), false),
        new CatalogConfig("tpcds", "tpcds", Map.of(), false));
  }

  /** Opens those that are new or have changed. The others keep their caches. */
  public void learn(List<CatalogConfig> configs) {
    for (CatalogConfig config : configs) {
      catalogs.compute(
          config.name(),
          (name, open) ->
              open != null && open.config().equals(config) ? open : new Open(config, open(config)));
    }
  }

  /** Serves the catalog with a connector that was made elsewhere. */
  public void plug(CatalogConfig config, Connector connector) {
    catalogs.put(config.name(), new Open(config, connector));
  }

  private static Connector open(CatalogConfig config) {
    return switch (config.connector()) {
      case "tpch" -> GeneratedConnector.tpch(config.name());
      case "tpcds" -> GeneratedConnector.tpcds(config.name());
      case "files" -> new FilesConnector(config);
      default ->
          throw new StrettoException(
              ErrorCode.NOT_SUPPORTED,
              "Catalog '%s' has the unknown connector '%s'. Use tpch, tpcds or files."
                  .formatted(config.name(), config.connector()));
    };
  }

  /** In order. */
  public List<String> names() {
    return catalogs.keySet().stream().sorted().toList();
  }

  public List<CatalogConfig> configs() {
    return catalogs.values().stream()
        .map(Open::config)
        .sorted(Comparator.comparing(CatalogConfig::name))
        .toList();
  }

  public Optional<Connector> find(String catalog) {
    return Optional.ofNullable(catalogs.get(catalog)).map(Open::connector);
  }

  /** Fails with a user error if there is no such catalog. */
  public Connector connector(String catalog) {
    return find(catalog)
        .orElseThrow(
            () ->
                new StrettoException(
                    ErrorCode.NOT_FOUND, "Catalog '" + catalog + "' does not exist"));
  }

  /** The only folders that the engine may touch on the catalogs' behalf. */
  public List<Path> folders() {
    return configs().stream()
        .flatMap(config -> config.schemas().values().stream())
        .map(Catalogs::real)
        .distinct()
        .sorted()
        .toList();
  }

  private static Path real(String folder) {
    try {
      return Path.of(folder).toRealPath();
    } catch (IOException notThereYet) {
      return Path.of(folder);
    }
  }
}
