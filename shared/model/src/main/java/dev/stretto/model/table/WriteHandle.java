package dev.stretto.model.table;

import dev.stretto.model.type.Column;
import java.util.List;

/** A write in progress, to a new or an existing table. */
public record WriteHandle(TableHandle table, List<Column> columns) {}
