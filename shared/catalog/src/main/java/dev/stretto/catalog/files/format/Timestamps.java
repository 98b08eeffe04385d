package dev.stretto.catalog.files.format;

import dev.stretto.engine.type.SqlText;
import dev.stretto.engine.type.Zoned;
import dev.stretto.model.type.Type;
import dev.stretto.model.type.Type.Kind;
import java.time.ZoneOffset;

/** Brings DuckDB's dates and timestamps to the engine's form, which has whole milliseconds. */
public final class Timestamps {
  private Timestamps() {}

  /** Where a zone is wanted it is UTC, since files keep only the instant. */
  public static String of(String sql, Type wanted) {
    return wanted.is(Kind.TIMESTAMP)
        ? wholeMillis(SqlText.cast(sql, wanted))
        : Zoned.of(
            "epoch_ms(" + wholeMillis("make_timestamp(epoch_us(" + sql + "))") + ")",
            ZoneOffset.UTC);
  }

  private static String wholeMillis(String timestamp) {
    return "date_trunc('millisecond', " + timestamp + ")";
  }
}
