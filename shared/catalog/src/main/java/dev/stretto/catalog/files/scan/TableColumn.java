package dev.stretto.catalog.files.scan;

import dev.stretto.catalog.DomainFilter;
import dev.stretto.catalog.Range;
import dev.stretto.catalog.files.format.Content;
import dev.stretto.catalog.files.format.Content.ColumnChunk;
import dev.stretto.catalog.files.format.Content.RowGroup;
import dev.stretto.catalog.files.scan.Snapshot.Member;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.type.Column;
import dev.stretto.model.type.Type;
import dev.stretto.model.type.Type.Kind;
import java.math.BigDecimal;
import java.util.List;

/** Finds one column's metadata in each of a table's files, wherever they keep it. */
final class TableColumn {
  private final Type type;
  private final int partitionKey;
  private final int[] positions;
  private final boolean[] comparable;

  TableColumn(Column column, int partitionKey, List<Content.Layout> layouts) {
    this.type = column.type();
    this.partitionKey = partitionKey;
    this.positions =
        layouts.stream().mapToInt(layout -> layout.row().position(column.name())).toArray();
    this.comparable = new boolean[positions.length];
    for (int shape = 0; shape < positions.length; shape++) {
      if (positions[shape] >= 0) {
        Type stored = layouts.get(shape).row().children().get(positions[shape]).type();
        comparable[shape] = stored.kind() == type.kind() || (isExact(stored) && isExact(type));
      }
    }
  }

  private static boolean isExact(Type type) {
    return type.isIntegral() || type.is(Kind.DECIMAL);
  }

  Type type() {
    return type;
  }

  boolean isPartitionKey() {
    return partitionKey >= 0;
  }

  Literal partitionValue(Member member) {
    return new Literal(type, member.partition().get(partitionKey));
  }

  /** Among the file's columns, or -1. */
  int position(Member member) {
    return positions[member.shape()];
  }

  /** With a range only if it is in the terms of the table's type. */
  ColumnChunk chunk(Member member, RowGroup group) {
    if (isPartitionKey()) {
      Literal value = partitionValue(member);
      BigDecimal point = DomainFilter.point(value);
      return new ColumnChunk(
          point == null ? null : new Range.Points(point, point),
          value.text() == null ? group.rows() : 0,
          0);
    }
    if (position(member) < 0) {
      return new ColumnChunk(null, group.rows(), 0);
    }
    ColumnChunk chunk = group.chunks().get(position(member));
    return comparable[member.shape()] ? chunk : new ColumnChunk(null, chunk.nulls(), chunk.bytes());
  }

  long bytes(Member member, RowGroup group) {
    return position(member) < 0 ? 0 : group.chunks().get(position(member)).bytes();
  }

  boolean mayMatch(DomainFilter test, Member member, RowGroup group) {
    if (isPartitionKey()) {
      return test.allows(partitionValue(member));
    }
    ColumnChunk chunk = chunk(member, group);
    return (test.allowsNull() && chunk.nulls() != 0)
        || (chunk.nulls() != group.rows()
            && (chunk.range() == null || test.overlaps(chunk.range())));
  }
}
