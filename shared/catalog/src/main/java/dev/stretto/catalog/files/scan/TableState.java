package dev.stretto.catalog.files.scan;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.stretto.catalog.files.folder.DataFile;
import dev.stretto.catalog.files.folder.FileName;
import dev.stretto.catalog.files.format.Content;
import dev.stretto.catalog.files.format.Opaque;
import dev.stretto.catalog.files.format.Reader;
import dev.stretto.catalog.files.format.Stored;
import dev.stretto.catalog.files.text.TextField;
import dev.stretto.engine.type.SqlText;
import dev.stretto.model.error.Failure;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.table.TableHandle;
import dev.stretto.model.type.Column;
import dev.stretto.model.type.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What planning decided about a table. It travels in the table's handle, so that every task reads
 * with the same schema and no worker looks at a footer or sniffs a file.
 *
 * @param version differs whenever the table's files do
 * @param partitionKeys the columns whose values come from folder names
 */
public record TableState(String version, List<String> partitionKeys, List<Shape> shapes) {
  private static final int MAX_CACHED_CHARACTERS = 4 << 20;
  private static final LoadingCache<String, TableState> PARSED =
      Caffeine.newBuilder()
          .maximumWeight(MAX_CACHED_CHARACTERS)
          .weigher((String text, TableState state) -> text.length())
          .executor(Runnable::run)
          .build(text -> Opaque.read(text, TableState.class));

  /**
   * How to read the files that share a layout. A column that is in neither map is NULL in them.
   *
   * @param values each column's SQL over the reader's columns
   * @param refusals why a column cannot be read, which fails only the queries that need it
   * @param fields by column, if the files are text
   */
  public record Shape(
      Reader reader,
      Map<String, String> values,
      Map<String, Failure> refusals,
      Map<String, TextField> fields) {
    static Shape of(Content.Layout layout, List<Column> columns, DataFile example) {
      Map<String, String> values = new LinkedHashMap<>();
      Map<String, Failure> refusals = new LinkedHashMap<>();
      Map<String, TextField> fields = new LinkedHashMap<>();
      for (Column column : columns) {
        int position = layout.row().position(column.name());
        if (position >= 0 && layout.reader().format() != FileName.Format.PARQUET) {
          fields.put(column.name(), TextField.of(layout.row(), position));
        }
        try {
          if (position >= 0) {
            Stored stored = layout.row().children().get(position);
            values.put(column.name(), stored.read(Reader.column(position), column.type()));
          }
        } catch (StrettoException refused) {
          String message =
              "Cannot read column '%s' of file %s: %s"
                  .formatted(column.name(), example.path(), refused.getMessage());
          refusals.put(column.name(), Failure.of(refused.failure().code(), message));
        }
      }
      return new Shape(layout.reader(), values, refusals, fields);
    }

    @JsonIgnore
    public boolean isParquet() {
      return reader.format() == FileName.Format.PARQUET;
    }

    String value(String column, Type type) {
      Failure refusal = refusals.get(column);
      if (refusal != null) {
        throw new StrettoException(refusal);
      }
      String value = values.get(column);
      return value == null ? SqlText.cast("NULL", type) : value;
    }
  }

  public static TableState of(TableHandle handle) {
    return PARSED.get(handle.state());
  }
}
