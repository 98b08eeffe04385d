package dev.stretto.catalog.files.text;

import java.time.Month;
import java.time.Year;

/**
 * The commonest ways to write a value, told apart without a regular expression or a string. All
 * values of one form have the same spellings, so only the first need be looked at closely.
 */
enum Form {
  INTEGER,
  POINT_FRACTION,
  /** Such as 1.234, which may also be a thousand. */
  POINT_AND_THREE,
  COMMA_FRACTION,
  COMMA_AND_THREE,
  DATE,
  TIMESTAMP,
  UTC_TIMESTAMP,
  OTHER;

  private static final int MAX_DIGITS = 15;
  private static final int DATE_LENGTH = 10;
  private static final int TIMESTAMP_LENGTH = 19;

  /** Whether DuckDB's own cast reads it exactly. */
  boolean castable() {
    return this == INTEGER || this == POINT_FRACTION || this == POINT_AND_THREE || this == DATE;
  }

  /** The text is not empty. */
  static Form of(char[] text, int start, int end) {
    return end - start >= DATE_LENGTH && text[start + 4] == '-'
        ? ofDate(text, start, end)
        : ofNumber(text, text[start] == '-' ? start + 1 : start, end);
  }

  private static Form ofNumber(char[] text, int start, int end) {
    int mark = endOfDigits(text, start, end);
    int digits = mark - start;
    if (digits == 0 || digits > MAX_DIGITS || (digits > 1 && text[start] == '0')) {
      return OTHER;
    }
    if (mark == end) {
      return INTEGER;
    }
    int decimals = end - mark - 1;
    if (decimals == 0 || decimals > 2 * MAX_DIGITS || endOfDigits(text, mark + 1, end) < end) {
      return OTHER;
    }
    boolean thousand = decimals == 3 && digits <= 3 && text[start] != '0';
    return switch (text[mark]) {
      case '.' -> thousand ? POINT_AND_THREE : POINT_FRACTION;
      case ',' -> thousand ? COMMA_AND_THREE : COMMA_FRACTION;
      default -> OTHER;
    };
  }

  private static Form ofDate(char[] text, int start, int end) {
    int century = pair(text, start);
    int year = pair(text, start + 2);
    int month = pair(text, start + 5);
    int day = pair(text, start + 8);
    if (century > 99
        || year > 99
        || text[start + 7] != '-'
        || month < 1
        || month > 12
        || day < 1
        || (day > 28 && day > Month.of(month).length(Year.isLeap(century * 100L + year)))) {
      return OTHER;
    }
    if (end - start == DATE_LENGTH) {
      return DATE;
    }
    return end - start < TIMESTAMP_LENGTH ? OTHER : ofTime(text, start + DATE_LENGTH, end);
  }

  private static Form ofTime(char[] text, int start, int end) {
    if ((text[start] != 'T' && text[start] != ' ')
        || pair(text, start + 1) > 23
        || text[start + 3] != ':'
        || pair(text, start + 4) > 59
        || text[start + 6] != ':'
        || pair(text, start + 7) > 59) {
      return OTHER;
    }
    int at = start + TIMESTAMP_LENGTH - DATE_LENGTH;
    if (at + 1 < end && text[at] == '.' && isDigit(text[at + 1])) {
      at = endOfDigits(text, at + 1, Math.min(end, at + MAX_DIGITS));
    }
    return at == end ? TIMESTAMP : at + 1 == end && text[at] == 'Z' ? UTC_TIMESTAMP : OTHER;
  }

  /** More than 99 unless there are two digits. */
  private static int pair(char[] text, int at) {
    return isDigit(text[at]) && isDigit(text[at + 1])
        ? (text[at] - '0') * 10 + text[at + 1] - '0'
        : Integer.MAX_VALUE;
  }

  private static int endOfDigits(char[] text, int start, int end) {
    int at = start;
    while (at < end && isDigit(text[at])) {
      at++;
    }
    return at;
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }
}
