package dev.stretto.catalog.files.text;

import dev.stretto.catalog.files.format.Stored;

/**
 * Where a text file's rows keep one of the reader's columns.
 *
 * @param key as a JSON object spells it
 * @param type in which DuckDB is asked for a JSON value
 */
public record TextField(int position, String key, String type) {
  public static TextField of(Stored row, int position) {
    Stored column = row.children().get(position);
    return new TextField(position, column.name(), JsonValues.readerType(column));
  }
}
