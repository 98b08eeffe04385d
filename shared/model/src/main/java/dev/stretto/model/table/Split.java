package dev.stretto.model.table;

import dev.stretto.model.id.SourceId;

/**
 * A piece of one scan.
 *
 * @param uri opaque to all but the connector
 * @param detail opaque too: which part of the resource to read
 */
public record Split(SourceId scan, String uri, String detail) {}
