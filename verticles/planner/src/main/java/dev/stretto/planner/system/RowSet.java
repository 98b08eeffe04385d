package dev.stretto.planner.system;

import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.type.Column;
import dev.stretto.model.type.Type;
import dev.stretto.model.type.Type.Kind;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A small table of literals, built in memory. */
public final class RowSet {
  private static final DateTimeFormatter TIMESTAMP =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS", Locale.ROOT).withZone(ZoneOffset.UTC);

  private final List<Column> columns;
  private final List<List<Literal>> rows = new ArrayList<>();

  /**
   * @param header names with commas between, each a varchar unless followed by a colon and a type
   */
  public RowSet(String header) {
    this.columns =
        Arrays.stream(header.split(",", -1))
            .map(column -> column.split(":", -1))
            .map(
                parts ->
                    new Column(
                        parts[0],
                        parts.length == 1
                            ? Type.VARCHAR
                            : Type.of(Kind.valueOf(parts[1].toUpperCase(Locale.ROOT)))))
            .toList();
  }

  /** Columns past the last value are NULL. */
  public RowSet add(@Nullable Object... values) {
    rows.add(
        IntStream.range(0, columns.size())
            .mapToObj(
                i -> new Literal(columns.get(i).type(), i < values.length ? text(values[i]) : null))
            .toList());
    return this;
  }

  private static @Nullable String text(@Nullable Object value) {
    if (value instanceof Instant instant) {
      return TIMESTAMP.format(instant);
    }
    return value instanceof Literal literal ? literal.text() : Objects.toString(value, null);
  }

  public List<Column> columns() {
    return columns;
  }

  public List<List<Literal>> rows() {
    return Collections.unmodifiableList(rows);
  }
}
