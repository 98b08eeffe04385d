package dev.stretto.benchmark;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A query's rows, as numbers and text, comparable between engines. */
public record Answer(List<List<Cell>> rows) {
  /** NULL has neither a number nor a text. */
  public record Cell(@Nullable BigDecimal number, @Nullable String text) {
    private static final BigDecimal RELATIVE_ERROR = new BigDecimal("1e-9");
    private static final Comparator<Cell> ORDER =
        Comparator.comparing(Cell::number, Comparator.nullsFirst(BigDecimal::compareTo))
            .thenComparing(Cell::text, Comparator.nullsFirst(String::compareTo));

    public static Cell of(@Nullable Object value) {
      if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
        return new Cell(new BigDecimal(value.toString()), null);
      }
      return new Cell(null, value == null ? null : value.toString().stripTrailing());
    }

    /** Engines round decimals to different scales, and add doubles in different orders. */
    boolean agreesWith(Cell other) {
      if (number == null || other.number == null) {
        return equals(other);
      }
      BigDecimal rounding =
          number.scale() == other.number.scale()
              ? BigDecimal.ZERO
              : number.ulp().max(other.number.ulp()).divide(BigDecimal.valueOf(2));
      return number
              .subtract(other.number)
              .abs()
              .compareTo(rounding.add(number.abs().multiply(RELATIVE_ERROR)))
          <= 0;
    }

    @Override
    public String toString() {
      return String.valueOf(number == null ? text : number);
    }
  }

  /** A statement that writes answers with its count of rows. */
  public static Answer of(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      if (!statement.execute(sql)) {
        return new Answer(List.of(List.of(Cell.of(statement.getLargeUpdateCount()))));
      }
      ResultSet result = statement.getResultSet();
      int width = result.getMetaData().getColumnCount();
      List<List<Cell>> rows = new ArrayList<>();
      while (result.next()) {
        List<Cell> row = new ArrayList<>(width);
        for (int column = 1; column <= width; column++) {
          row.add(Cell.of(result.getObject(column)));
        }
        rows.add(row);
      }
      return new Answer(rows);
    }
  }

  /** The first way in which the two differ, whatever the order of their rows. */
  public Optional<String> differenceFrom(Answer expected) {
    if (rows.size() != expected.rows.size()) {
      return Optional.of(rows.size() + " rows, expected " + expected.rows.size());
    }
    List<List<Cell>> ours = sorted();
    List<List<Cell>> theirs = expected.sorted();
    return IntStream.range(0, ours.size())
        .filter(row -> !agree(ours.get(row), theirs.get(row)))
        .mapToObj(row -> ours.get(row) + ", expected " + theirs.get(row))
        .findFirst();
  }

  private static boolean agree(List<Cell> ours, List<Cell> theirs) {
    return ours.size() == theirs.size()
        && IntStream.range(0, ours.size())
            .allMatch(column -> ours.get(column).agreesWith(theirs.get(column)));
  }

  private List<List<Cell>> sorted() {
    return rows.stream()
        .sorted(
            (left, right) ->
                Arrays.compare(left.toArray(Cell[]::new), right.toArray(Cell[]::new), Cell.ORDER))
        .toList();
  }
}
