package dev.stretto.catalog;

import org.jspecify.annotations.Nullable;

/** A stored query, with the catalog and schema that its unqualified names refer to. */
public record View(String sql, @Nullable String catalog, @Nullable String schema) {}
