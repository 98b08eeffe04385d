package dev.stretto.catalog.files.text;

import dev.stretto.catalog.files.folder.DataFile;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;

/** A CSV file's characters on their way to the parser, with a mark after the last. */
final class CsvText extends Reader {
  /** The last record. No file has a NUL, and an open quote swallows it. */
  static final String END = "\0";

  private final DataFile file;
  private final Reader text;
  private final Reader end = new StringReader("\n" + END);
  private final boolean backslashes;
  private final char quote;
  private long returns;
  private long feeds;
  private long pairs;
  private char previous;

  CsvText(DataFile file, Reader text, TextOptions options) {
    this.file = file;
    this.text = text;
    this.backslashes = Boolean.TRUE.equals(options.backslashEscapes());
    this.quote = options.quoteCharacter();
  }

  @Override
  public int read(char[] buffer, int start, int length) throws IOException {
    int read = text.read(buffer, start, length);
    if (read <= 0) {
      return end.read(buffer, start, length);
    }
    for (int i = start; i < start + read; i++) {
      if (buffer[i] <= '\r') {
        count(buffer[i], i == start ? previous : buffer[i - 1]);
      }
    }
    // The parser knows only doubled quotes, and types do not depend on what is escaped.
    for (int i = start; backslashes && i < start + read; i++) {
      if (previous == '\\' && (buffer[i] == '\\' || buffer[i] == quote)) {
        buffer[i] = '_';
      }
      previous = buffer[i];
    }
    previous = buffer[start + read - 1];
    return read;
  }

  private void count(char control, char before) {
    if (control == '\n') {
      feeds++;
      pairs += before == '\r' ? 1 : 0;
    } else if (control == '\r') {
      returns++;
    } else if (control == 0) {
      throw TextBytes.hasNul(file, 1 + returns + feeds - pairs);
    }
  }

  /** Whether what has been read has line breaks other than this one. */
  boolean mixesWith(String newline) {
    return switch (newline) {
      case "\n" -> returns > 0;
      case "\r" -> feeds > 0;
      default -> returns > 0 && returns + feeds > 2 * pairs;
    };
  }

  @Override
  public void close() throws IOException {
    text.close();
  }
}
