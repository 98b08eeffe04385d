package dev.stretto.dispatch.result;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.time.LocalDate;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;

/**
 * Writes dates and short decimals straight to bytes. As strings they took most of a result's time.
 */
final class DigitCells {
  static final int MAX_LONG_DIGITS = 18;

  /** Filled from its end. Has room for a sign, a leading zero, a point and the digits. */
  private final byte[] text = new byte[MAX_LONG_DIGITS + 4];

  private int start;

  private DigitCells() {}

  static JsonCells dates(DateDayVector vector) {
    DigitCells cells = new DigitCells();
    return (json, row) -> cells.writeDate(json, LocalDate.ofEpochDay(vector.get(row)));
  }

  /** For decimals of up to {@link #MAX_LONG_DIGITS} digits. */
  static JsonCells decimals(DecimalVector vector) {
    DigitCells cells = new DigitCells();
    return (json, row) ->
        cells.writeDecimal(json, VectorText.unscaled(vector, row), vector.getScale());
  }

  private void writeDate(JsonGenerator json, LocalDate date) throws IOException {
    if (date.getYear() < 0 || date.getYear() > 9999) {
      json.writeString(date.toString());
      return;
    }
    start = text.length;
    prependDigits(date.getDayOfMonth(), 2);
    text[--start] = '-';
    prependDigits(date.getMonthValue(), 2);
    text[--start] = '-';
    prependDigits(date.getYear(), 4);
    json.writeRawUTF8String(text, start, text.length - start);
  }

  private void writeDecimal(JsonGenerator json, long unscaled, int scale) throws IOException {
    start = text.length;
    long whole = prependDigits(Math.abs(unscaled), scale);
    if (scale > 0) {
      text[--start] = '.';
    }
    do {
      whole = prependDigits(whole, 1);
    } while (whole > 0);
    if (unscaled < 0) {
      text[--start] = '-';
    }
    json.writeRawUTF8String(text, start, text.length - start);
  }

  /** Writes the number's last digits, and returns the rest of it. */
  private long prependDigits(long number, int count) {
    long rest = number;
    for (int i = 0; i < count; i++) {
      text[--start] = (byte) ('0' + rest % 10);
      rest /= 10;
    }
    return rest;
  }
}
