package dev.stretto.catalog.files.text;

import dev.stretto.catalog.files.format.Stored;
import dev.stretto.model.type.Type;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a table writes numbers and dates, as its options or its unambiguous columns show. Null where
 * nothing does.
 *
 * @param semicolons whether fields are separated as where the comma is the decimal mark
 */
record Conventions(
    @Nullable Boolean decimalComma,
    @Nullable Boolean dayFirst,
    boolean semicolons,
    TextOptions options) {
  static Conventions of(Collection<Evidence> columns, boolean semicolons, TextOptions options) {
    return new Conventions(
        options.decimalComma() != null
            ? options.decimalComma()
            : shown(columns, Spelling.WITH_COMMA, Spelling.WITH_POINT),
        options.dayFirst() != null
            ? options.dayFirst()
            : shown(columns, Spelling.WITH_DAY_FIRST, Spelling.WITH_MONTH_FIRST),
        semicolons,
        options);
  }

  private static @Nullable Boolean shown(
      Collection<Evidence> columns, Set<Spelling> yes, Set<Spelling> no) {
    boolean sawYes =
        columns.stream()
            .anyMatch(column -> any(column, yes) && !any(column, no) && !mayBeAddresses(column));
    boolean sawNo = columns.stream().anyMatch(column -> any(column, no) && !any(column, yes));
    return sawYes == sawNo ? null : sawYes;
  }

  /** 192.168.100.200 is no proof of a decimal comma. */
  private static boolean mayBeAddresses(Evidence column) {
    return column.spellings.contains(Spelling.POINT_THOUSANDS);
  }

  private static boolean any(Evidence column, Set<Spelling> spellings) {
    return !Collections.disjoint(column.spellings, spellings);
  }

  /**
   * @param key how the file's records address the column: a position or a JSON key
   * @param name the column's, by which options refer to it
   */
  Stored choose(String name, String key, Evidence evidence, boolean trim) {
    TextOptions.Forced forced = options.forced(name);
    Set<Spelling> left = EnumSet.noneOf(Spelling.class);
    if (forced != TextOptions.Forced.VARCHAR && (evidence.values > 0 || forced != null)) {
      left.addAll(evidence.spellings);
    }
    if (forced == TextOptions.Forced.DOUBLE) {
      left.retainAll(EnumSet.of(Spelling.POINT, Spelling.GROUPED_POINT, Spelling.COMMA));
      left.add(Boolean.TRUE.equals(decimalComma) ? Spelling.COMMA : Spelling.POINT);
    }
    String doubt = left.contains(Spelling.INTEGER) ? null : settle(left, evidence.example);
    Spelling spelling = left.isEmpty() ? null : Collections.min(left);
    boolean castable = evidence.castable && evidence.spellings.contains(spelling);
    return Stored.scalar(
        name,
        spelling == null ? Type.VARCHAR : spelling.type(),
        new TextDecoder(name, key, spelling, doubt, trim, castable));
  }

  /** Removes the readings that do not apply. If two remain that differ, says so. */
  private @Nullable String settle(Set<Spelling> left, String example) {
    boolean point = !Collections.disjoint(left, Spelling.WITH_POINT);
    boolean comma = !Collections.disjoint(left, Spelling.WITH_COMMA);
    if (left.equals(EnumSet.of(Spelling.GROUPED_POINT, Spelling.COMMA))
        || (!point
            && left.contains(Spelling.POINT_THOUSANDS)
            && !semicolons
            && !Boolean.TRUE.equals(decimalComma))) {
      // Digits grouped by spaces alone, or by several points, are as often phones and addresses.
      left.clear();
    } else if (point && comma && !example.isEmpty()) {
      boolean usual = left.contains(Spelling.POINT) != semicolons;
      if (decimalComma == null && !usual) {
        return example
            + " could have a decimal mark or a thousands separator. To say which, "
            + TextOptions.advice("\"decimal_comma\": true or false");
      }
      left.removeAll(
          Objects.requireNonNullElse(decimalComma, semicolons)
              ? Spelling.WITH_POINT
              : Spelling.WITH_COMMA);

    } else if (left.containsAll(EnumSet.of(Spelling.DAY_FIRST_TIME, Spelling.MONTH_FIRST_TIME))) {
      if (dayFirst == null) {
        return example
            + " could have the day or the month first, as could the other dates. To say which, "
            + TextOptions.advice("\"day_first\": true or false");
      }
      left.removeAll(dayFirst ? Spelling.WITH_MONTH_FIRST : Spelling.WITH_DAY_FIRST);
    }
    return null;
  }
}
