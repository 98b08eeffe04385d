package dev.stretto.catalog.files.text;

import dev.stretto.catalog.files.format.Stored;
import dev.stretto.catalog.files.format.Timestamps;
import dev.stretto.engine.type.SqlText;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.type.Type;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Converts a field, which DuckDB reads as text, and fails on one that does not fit the spelling.
 *
 * @param spelling null for text
 * @param doubt why the spelling cannot be relied on
 * @param trim whether text has spaces around it that are only layout
 * @param castable whether planning saw every value, and none needs more than a cast
 */
record TextDecoder(
    String column,
    String key,
    @Nullable Spelling spelling,
    @Nullable String doubt,
    boolean trim,
    boolean castable)
    implements Stored.Decoder {
  private static final Set<Spelling> CAST_ALIKE =
      EnumSet.of(Spelling.INTEGER, Spelling.POINT, Spelling.YEAR_FIRST);

  @Override
  public String decode(String sql, Type stored, Type wanted) {
    if (spelling == null || wanted.isText()) {
      return trim ? "nullif(trim(" + sql + "), '')" : sql;
    }
    if (doubt != null) {
      throw new StrettoException(ErrorCode.BAD_DATA, doubt);
    }
    if (castable && stored.equals(wanted) && CAST_ALIKE.contains(spelling)) {
      return SqlText.cast(sql, wanted);
    }
    String nulls = Spelling.NULLS.stream().map(SqlText::string).collect(Collectors.joining(", "));
    // The outer CASE keeps DuckDB from working out the slow paths' common parts for every row.
    String value =
        "CASE WHEN %s IS NOT NULL THEN coalesce(%s, CASE WHEN NOT list_contains([%s], %s) THEN %s END) END"
            .formatted(
                sql,
                spelling.parse(sql),
                nulls,
                Spelling.tidySql(sql),
                Misfit.raise(column, key, stored, sql));
    return switch (wanted.kind()) {
      case TIMESTAMP, TIMESTAMP_WITH_TIME_ZONE -> Timestamps.of(value, wanted);
      default -> stored.equals(wanted) ? value : SqlText.cast(value, wanted);
    };
  }
}
