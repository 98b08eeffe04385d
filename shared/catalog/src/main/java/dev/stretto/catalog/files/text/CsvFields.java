package dev.stretto.catalog.files.text;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.RecordType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes fields from the parser, and makes strings only of those that could tell something new. That
 * is what lets planning read a whole table in about the time of one scan.
 */
final class CsvFields extends CsvCallbackHandler<CsvFields.Row> {
  /**
   * A null cell is not blank, is like earlier ones of its column, and has been counted. A row of
   * only such and empty cells has none at all.
   */
  record Row(long line, List<@Nullable String> cells) {}

  /** Stands for any row that has the right width, some value, and nothing new. */
  private static final Row USUAL = new Row(0, List.of());

  private final Evidence[] columns;
  private final char[] firstName;
  private boolean likeHeader;
  private @Nullable String[] cells;
  private long line;
  private int fields;
  private int counted;
  private int empty;

  CsvFields(List<Evidence> columns, String firstName) {
    this.columns = columns.toArray(Evidence[]::new);
    this.firstName = firstName.toCharArray();
    this.cells = new String[columns.size()];
  }

  @Override
  protected void beginRecord(long startingLine) {
    line = startingLine;
    fields = 0;
    counted = 0;
    empty = 0;
  }

  @Override
  protected void addField(char[] text, int start, int length, boolean quoted) {
    if (fields == 0) {
      likeHeader = Arrays.equals(text, start, start + length, firstName, 0, firstName.length);
    }
    if (fields == cells.length) {
      cells = Arrays.copyOf(cells, 2 * fields);
    }
    if (length == 0) {
      cells[fields] = "";
      empty++;
    } else if (fields < columns.length
        && !likeHeader
        && !(quoted && hasTab(text, start, length))
        && columns[fields].addIfUsual(text, start, start + length)) {
      cells[fields] = null;
      counted++;
    } else {
      cells[fields] = new String(text, start, length);
    }
    fields++;
  }

  private static boolean hasTab(char[] text, int start, int length) {
    for (int i = start; i < start + length; i++) {
      if (text[i] == '\t') {
        return true;
      }
    }
    return false;
  }

  @Override
  protected void setEmpty() {
    addField(firstName, 0, 0, false);
  }

  @Override
  protected void setComment(char[] text, int start, int length) {
    addField(text, start, length, false);
  }

  @Override
  protected RecordType getRecordType() {
    return RecordType.DATA;
  }

  @Override
  protected int getFieldCount() {
    return fields;
  }

  @Override
  protected Row buildRecord() {
    return fields == columns.length && counted > 0 && counted + empty == fields
        ? USUAL
        : new Row(line, Arrays.asList(Arrays.copyOf(cells, fields)));
  }
}
