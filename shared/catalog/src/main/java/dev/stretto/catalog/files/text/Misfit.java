package dev.stretto.catalog.files.text;

import com.google.common.base.Ascii;
import dev.stretto.catalog.files.folder.DataFile;
import dev.stretto.catalog.files.format.Reader;
import dev.stretto.engine.type.SqlText;
import dev.stretto.model.type.Type;
import java.io.IOException;
import java.io.InputStream;

/** A value beyond the sample that does not fit the type that planning chose for its column. */
public final class Misfit {
  private static final String MARK = "stretto-misfit";
  private static final String SEPARATOR = "\u001f";
  private static final int MAX_SHOWN = 100;

  private Misfit() {}

  /** SQL that fails the statement. */
  static String raise(String column, String key, Type type, String value) {
    String head = String.join(SEPARATOR, MARK, column, key, type.toString());
    return "error(concat_ws(chr(31), %s, filename, %s, ''))".formatted(SqlText.string(head), value);
  }

  /** If the engine's error is one of ours, finds its line and throws. */
  public static void explain(String error, DataFile file, Reader reader) {
    String[] parts = error.substring(Math.max(0, error.indexOf(MARK))).split(SEPARATOR, -1);
    if (!parts[0].equals(MARK) || parts.length < 7) {
      return;
    }
    String value = parts[5];
    String problem =
        "'%s' does not fit column '%s', whose sampled values are of type %s. To choose types from all rows, %s."
            .formatted(
                Ascii.truncate(value, MAX_SHOWN, "..."),
                parts[1],
                parts[3],
                TextOptions.advice("\"sample\": false"));
    long line;
    try (InputStream in = TextBytes.open(file)) {
      line =
          reader.dialect() == null
              ? JsonSample.lineOf(in, parts[2], value)
              : CsvSample.lineOf(in, reader.dialect(), Integer.parseInt(parts[2]), value);
    } catch (IOException | RuntimeException unreadable) {
      line = 0;
    }
    throw line == 0 ? file.bad("has a bad value: " + problem) : file.bad(line, problem);
  }
}
