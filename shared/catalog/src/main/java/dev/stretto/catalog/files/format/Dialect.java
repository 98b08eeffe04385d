package dev.stretto.catalog.files.format;

/**
 * How a CSV file is laid out.
 *
 * @param quote NUL if nothing is quoted
 * @param skipped how many records, blank ones included, come before the data
 */
public record Dialect(char delimiter, char quote, int skipped) {
  /** Makes each line one field. */
  public static final Dialect LINES = new Dialect('\n', '\0', 0);
}
