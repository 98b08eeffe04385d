package dev.stretto.model.table;

import java.util.Map;

/**
 * What a node needs to open a catalog.
 *
 * @param connector {@code tpch}, {@code tpcds} or {@code files}
 * @param schemas for files: each schema's folder, as an absolute path
 */
public record CatalogConfig(
    String name, String connector, Map<String, String> schemas, boolean writable) {}
