package dev.stretto.catalog.files.parquet;

import dev.stretto.catalog.files.folder.FileName;
import dev.stretto.catalog.files.format.Content;
import dev.stretto.catalog.files.format.Reader;
import dev.stretto.catalog.files.format.Stored;
import dev.stretto.engine.type.Coercions;
import dev.stretto.model.type.Type;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A footer's schema, in Presto's types. */
final class ParquetSchema {
  private static final int MAX_DEPTH = 100;

  /**
   * Where a column's chunks are in a row group.
   *
   * @param scalar null for a nested column
   */
  record Leaves(int first, int end, @Nullable SchemaElement scalar) {}

  private final Iterator<SchemaElement> elements;
  private final List<Leaves> leaves = new ArrayList<>();
  private final Content.Layout layout;
  private int leafCount;

  /** The elements are the schema's tree in depth-first order. */
  ParquetSchema(List<SchemaElement> tree) {
    elements = tree.iterator();
    List<Stored> columns = new ArrayList<>();
    for (int i = elements.next().getNum_children(); i > 0; i--) {
      int first = leafCount;
      SchemaElement element = elements.next();
      Stored column = node(element, false, 0);
      columns.add(column);
      leaves.add(
          new Leaves(
              first,
              leafCount,
              column.decoder() == null || element.getNum_children() > 0 ? null : element));
    }
    if (columns.isEmpty()) {
      throw new IllegalArgumentException("it has no columns");
    }
    layout =
        new Content.Layout(
            new Reader(FileName.Format.PARQUET, "", columns.size(), null, null, false),
            Stored.row("", columns));
  }

  Content.Layout layout() {
    return layout;
  }

  /** One for each column. */
  List<Leaves> leaves() {
    return leaves;
  }

  private Stored node(SchemaElement element, boolean inMap, int depth) {
    if (depth > MAX_DEPTH) {
      throw new IllegalArgumentException("its types are nested more than " + MAX_DEPTH + " deep");
    }
    String name = element.getName();
    boolean repeated = element.getRepetition_type() == FieldRepetitionType.REPEATED;
    if (element.getNum_children() == 0) {
      leafCount++;
      return repeated ? Stored.array(name, scalar(element)) : scalar(element);
    }
    boolean map = element.getConverted_type() == ConvertedType.MAP;
    List<Stored> children = new ArrayList<>();
    for (int i = 0; i < element.getNum_children(); i++) {
      children.add(node(elements.next(), map || (!repeated && isEntries(element)), depth + 1));
    }
    if (element.isSetLogicalType() && element.getLogicalType().isSetVARIANT()) {
      return Stored.scalar(name, Type.VARCHAR, ParquetDecoder.VARIANT);
    }
    if (repeated && children.size() == 2 && (inMap || isEntries(element))) {
      return Stored.map(name, children.get(0), children.get(1));
    }
    // A list or map has wrappers of one child each. Older writers' names mark a row of one field.
    boolean wrapper =
        repeated
            ? !name.equals("array") && !name.endsWith("_tuple")
            : map || isEntries(element) || element.getConverted_type() == ConvertedType.LIST;
    Stored value =
        wrapper && children.size() == 1 ? children.get(0).named(name) : Stored.row(name, children);
    return repeated ? Stored.array(name, value) : value;
  }

  private static boolean isEntries(SchemaElement element) {
    return element.getConverted_type() == ConvertedType.MAP_KEY_VALUE;
  }

  private static Stored scalar(SchemaElement element) {
    Stored annotated = element.isSetLogicalType() ? logical(element.getLogicalType()) : null;
    if (annotated == null && element.isSetConverted_type()) {
      annotated = converted(element);
    }
    return (annotated == null ? physical(element) : annotated).named(element.getName());
  }

  /** Those annotations that the older, converted types cannot express. */
  private static @Nullable Stored logical(LogicalType type) {
    if (type.isSetTIMESTAMP()) {
      return timed(
          type.getTIMESTAMP().isIsAdjustedToUTC() ? Type.TIMESTAMP_WITH_TIME_ZONE : Type.TIMESTAMP,
          type.getTIMESTAMP().getUnit());
    }
    if (type.isSetTIME()) {
      return of(
          Type.TIME,
          type.getTIME().getUnit().isSetNANOS() ? ParquetDecoder.NANOS : ParquetDecoder.MICROS);
    }
    if (type.isSetDECIMAL()) {
      return decimal(type.getDECIMAL().getPrecision(), type.getDECIMAL().getScale());
    }
    if (type.isSetUUID()) {
      return of(Type.UUID, ParquetDecoder.CAST);
    }
    if (type.isSetFLOAT16()) {
      return of(Type.REAL, ParquetDecoder.CAST);
    }
    return type.isSetUNKNOWN() ? of(Type.UNKNOWN, ParquetDecoder.CAST) : null;
  }

  private static Stored timed(Type type, TimeUnit unit) {
    return of(
        type,
        unit.isSetMILLIS()
            ? ParquetDecoder.SAME
            : unit.isSetMICROS() ? ParquetDecoder.MICROS : ParquetDecoder.NANOS);
  }

  private static @Nullable Stored converted(SchemaElement element) {
    return switch (element.getConverted_type()) {
      case UTF8, ENUM -> of(Type.VARCHAR, ParquetDecoder.SAME);
      case JSON -> of(Type.VARCHAR, ParquetDecoder.CAST);
      case DECIMAL -> decimal(element.getPrecision(), element.getScale());
      case DATE -> of(Type.DATE, ParquetDecoder.SAME);
      case TIME_MILLIS, TIME_MICROS -> of(Type.TIME, ParquetDecoder.MICROS);
      case TIMESTAMP_MILLIS -> of(Type.TIMESTAMP, ParquetDecoder.SAME);
      case TIMESTAMP_MICROS -> of(Type.TIMESTAMP, ParquetDecoder.MICROS);
      case INT_8 -> of(Type.TINYINT, ParquetDecoder.SAME);
      case INT_16 -> of(Type.SMALLINT, ParquetDecoder.SAME);
      case UINT_8 -> of(Type.SMALLINT, ParquetDecoder.CAST);
      case UINT_16 -> of(Type.INTEGER, ParquetDecoder.CAST);
      case UINT_32 -> of(Type.BIGINT, ParquetDecoder.CAST);
      case UINT_64 -> of(Type.decimal(20, 0), ParquetDecoder.CAST);
      case INTERVAL -> of(Type.VARBINARY, ParquetDecoder.INTERVAL);
      default -> null;
    };
  }

  private static Stored decimal(int precision, int scale) {
    return precision > Coercions.MAX_DECIMAL_DIGITS
        ? of(Type.DOUBLE, ParquetDecoder.CAST)
        : of(Type.decimal(precision, scale), ParquetDecoder.SAME);
  }

  private static Stored physical(SchemaElement element) {
    return switch (element.getType()) {
      case BOOLEAN -> of(Type.BOOLEAN, ParquetDecoder.SAME);
      case INT32 -> of(Type.INTEGER, ParquetDecoder.SAME);
      case INT64 -> of(Type.BIGINT, ParquetDecoder.SAME);
      case INT96 -> of(Type.TIMESTAMP, ParquetDecoder.MICROS);
      case FLOAT -> of(Type.REAL, ParquetDecoder.SAME);
      case DOUBLE -> of(Type.DOUBLE, ParquetDecoder.SAME);
      case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> of(Type.VARBINARY, ParquetDecoder.CAST);
    };
  }

  private static Stored of(Type type, ParquetDecoder decoder) {
    return Stored.scalar("", type, decoder);
  }
}
