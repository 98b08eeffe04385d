package dev.stretto.catalog.files.parquet;

import dev.stretto.catalog.files.format.Stored;
import dev.stretto.catalog.files.format.Timestamps;
import dev.stretto.catalog.files.format.TypeUnion;
import dev.stretto.engine.type.SqlText;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.type.Type;
import dev.stretto.model.type.Type.Kind;

/** How the value that DuckDB reads for a Parquet scalar differs from the engine's form. */
enum ParquetDecoder implements Stored.Decoder {
  SAME,
  /** DuckDB has a type of its own for it: unsigned, UUID, JSON and the like. */
  CAST,
  MICROS,
  NANOS,
  VARIANT,
  INTERVAL;

  @Override
  public String decode(String sql, Type stored, Type wanted) {
    if (this == INTERVAL) {
      throw new StrettoException(
          ErrorCode.NOT_SUPPORTED, "Parquet's INTERVAL type is not supported");
    }
    // Stretto's own tables keep char(n), varchar(n) and json as plain strings.
    boolean text = stored.isText() && (wanted.isText() || wanted.is(Kind.JSON));
    if (!text && !TypeUnion.of(stored, wanted).equals(wanted)) {
      throw Stored.mismatch(stored, wanted);
    }
    boolean fine = this == MICROS || this == NANOS;
    if (wanted.is(Kind.TIMESTAMP_WITH_TIME_ZONE) || (fine && wanted.is(Kind.TIMESTAMP))) {
      return Timestamps.of(sql, wanted);
    }
    if (fine) {
      return SqlText.cast(
          Timestamps.of("DATE '1970-01-01' + " + SqlText.cast(sql, wanted), Type.TIMESTAMP),
          wanted);
    }
    return this == SAME && (text || stored.equals(wanted))
        ? sql
        : SqlText.cast(this == VARIANT ? "CAST(" + sql + " AS JSON)" : sql, wanted);
  }
}
