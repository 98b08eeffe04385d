package dev.stretto.engine.function;

import dev.stretto.engine.type.SqlText;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.type.Type;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/** Makes the function table's Java functions callable from DuckDB. */
public final class JavaFunctions {
  private JavaFunctions() {}

  /** Call once for each DuckDB instance: all its connections then see the functions. */
  public static void register(Connection connection) throws SQLException {
    for (JavaFunction function : FunctionTable.javaFunctions()) {
      int open = function.header().indexOf('(');
      for (Signature signature : Signature.parse(function.header().substring(open))) {
        try (DuckDBScalarFunctionBuilder builder = DuckDBFunctions.scalarFunction()) {
          for (TypePattern parameter : signature.parameters()) {
            builder.withParameter(columnType(parameter));
          }
          builder
              .withName(function.header().substring(0, open))
              .withReturnType(columnType(signature.result()))
              .withVectorizedFunction((input, output) -> apply(function.body(), input, output))
              .register(connection);
        }
      }
    }
  }

  private static DuckDBColumnType columnType(TypePattern pattern) {
    return DuckDBColumnType.valueOf(SqlText.type(Type.of(((TypePattern.Named) pattern).kind())));
  }

  private static void apply(
      JavaFunction.Body body, DuckDBDataChunkReader input, DuckDBWritableVector output) {
    Cursor cursor = new Cursor(input);
    try {
      for (long rows = input.rowCount(); cursor.row < rows; cursor.row++) {
        write(output, cursor.row, cursor.hasNull() ? null : body.apply(cursor));
      }
    } catch (StrettoException e) {
      throw new IllegalArgumentException(RaisedErrors.encode(e.failure()), e);
    }
  }

  private static void write(DuckDBWritableVector output, long row, @Nullable Object value) {
    if (value == null) {
      output.setNull(row);
      return;
    }
    switch (output.getType()) {
      case BOOLEAN -> output.setBoolean(row, (Boolean) value);
      case BIGINT -> output.setLong(row, ((Number) value).longValue());
      case FLOAT -> output.setFloat(row, ((Number) value).floatValue());
      case DOUBLE -> output.setDouble(row, ((Number) value).doubleValue());
      default -> output.setString(row, (String) value);
    }
  }

  private static final class Cursor implements JavaFunction.Arguments {
    private final DuckDBReadableVector[] columns;
    private long row;

    Cursor(DuckDBDataChunkReader input) {
      columns = new DuckDBReadableVector[(int) input.columnCount()];
      Arrays.setAll(columns, input::vector);
    }

    boolean hasNull() {
      for (DuckDBReadableVector column : columns) {
        if (column.isNull(row)) {
          return true;
        }
      }
      return false;
    }

    @Override
    public boolean bool(int position) {
      return columns[position].getBoolean(row);
    }

    @Override
    public long bigint(int position) {
      return columns[position].getLong(row);
    }

    @Override
    public double number(int position) {
      DuckDBReadableVector column = columns[position];
      return column.getType() == DuckDBColumnType.FLOAT
          ? column.getFloat(row)
          : column.getDouble(row);
    }

    @Override
    public String text(int position) {
      return columns[position].getString(row);
    }
  }
}
