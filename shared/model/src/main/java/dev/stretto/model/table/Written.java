package dev.stretto.model.table;

/**
 * What one attempt staged for a write.
 *
 * @param state opaque to all but the connector
 */
public record Written(long rows, String state) {}
