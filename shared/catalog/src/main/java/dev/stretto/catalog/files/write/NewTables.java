package dev.stretto.catalog.files.write;

import dev.stretto.catalog.files.folder.FileName;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.type.Column;
import dev.stretto.model.type.Type;
import dev.stretto.model.type.Type.Kind;
import java.nio.charset.StandardCharsets;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Refuses, before any row is computed, a table that could not be read back as it was written. */
final class NewTables {
  private static final int MAX_NAME_BYTES = 200;
  private static final Pattern UNSAFE = Pattern.compile("[/\\\\\\p{Cntrl}]");
  private static final Set<Kind> KEY_KINDS =
      EnumSet.of(
          Kind.BOOLEAN,
          Kind.TINYINT,
          Kind.SMALLINT,
          Kind.INTEGER,
          Kind.BIGINT,
          Kind.DECIMAL,
          Kind.CHAR,
          Kind.VARCHAR,
          Kind.DATE,
          Kind.TIMESTAMP);

  private NewTables() {}

  static void checkName(String name) {
    if (name.isEmpty()
        || name.getBytes(StandardCharsets.UTF_8).length > MAX_NAME_BYTES
        || UNSAFE.matcher(name).find()
        || FileName.hidden(name)
        || FileName.of(name).format() != null) {
      throw new StrettoException(
          ErrorCode.NOT_SUPPORTED,
          ("'%s' cannot name a table or view of files. A name has up to %d bytes, with no slash, "
                  + "no . or _ at its start, and no file extension.")
              .formatted(name, MAX_NAME_BYTES));
    }
  }

  static void checkColumns(List<Column> columns, List<String> partitionedBy) {
    Map<String, Type> types = new HashMap<>();
    for (Column column : columns) {
      if (column.name().isEmpty()
          || column.name().indexOf(0) >= 0
          || types.put(column.name(), column.type()) != null) {
        throw new StrettoException(
            ErrorCode.GENERIC_USER_ERROR,
            "Column name '" + column.name() + "' is empty, repeated or has a NUL");
      }
      ParquetValues.encode("value", column.type());
    }
    for (String key : partitionedBy) {
      Type type = types.remove(key);
      if (type == null) {
        throw badKey("'" + key + "' is repeated, or is no column of the table");
      }
      if (!KEY_KINDS.contains(type.kind())) {
        throw badKey("column '" + key + "' is of type " + type);
      }
    }
    if (types.isEmpty()) {
      throw badKey("no other column is left");
    }
  }

  private static StrettoException badKey(String why) {
    return new StrettoException(
        ErrorCode.INVALID_TABLE_PROPERTY, "Cannot partition the table: " + why);
  }
}
