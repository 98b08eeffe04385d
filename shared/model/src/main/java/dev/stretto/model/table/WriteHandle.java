package dev.stretto.model.table;

import dev.stretto.model.type.Column;
import java.util.List;

/**
 * A write in progress, to a new or an existing table.
 *
 * @param partitioned whether each writer may make a file for each of many partitions
 */
public record WriteHandle(TableHandle table, List<Column> columns, boolean partitioned) {}
