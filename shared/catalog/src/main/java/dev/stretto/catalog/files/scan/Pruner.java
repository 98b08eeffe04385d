package dev.stretto.catalog.files.scan;

import dev.stretto.catalog.DomainFilter;
import dev.stretto.catalog.files.format.Content;
import dev.stretto.catalog.files.format.Content.RowGroup;
import dev.stretto.catalog.files.scan.Pieces.Piece;
import dev.stretto.catalog.files.scan.Snapshot.Member;
import dev.stretto.model.plan.PlanNode.Scan;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Picks the row groups that a scan needs, and says what each costs. */
final class Pruner {
  /** Opening a file costs about as much as reading this many bytes. */
  private static final long OPEN_BYTES = 64 << 10;

  /** One row group that may hold rows that matter. */
  record Wanted(Member member, RowGroup group, Piece piece, long weight) {}

  private final Map<TableColumn, DomainFilter> tests = new LinkedHashMap<>();
  private final List<TableColumn> read;
  private final boolean parquet;

  Pruner(Snapshot snapshot, Scan scan) {
    scan.constraint()
        .forEach((name, domain) -> tests.put(snapshot.column(name), new DomainFilter(domain)));
    read = scan.columns().stream().map(snapshot::column).toList();
    parquet = snapshot.isParquet();
  }

  List<Wanted> wanted(Member member) {
    List<RowGroup> groups =
        member.content().rowGroups().stream().filter(group -> mayMatch(member, group)).toList();
    long wantedRows = groups.stream().mapToLong(RowGroup::rows).sum();
    long fileRows = member.content().rows();
    List<Wanted> wanted = new ArrayList<>(groups.size());
    for (RowGroup group : groups) {
      Piece piece =
          new Piece(
              member.file(),
              member.shape(),
              member.partition(),
              group.firstRow(),
              group.firstRow() + group.rows(),
              fileRows,
              wantedRows,
              group.text());
      wanted.add(
          new Wanted(
              member, group, piece, weight(member, group) + (wanted.isEmpty() ? OPEN_BYTES : 0)));
    }
    return wanted;
  }

  private boolean mayMatch(Member member, RowGroup group) {
    for (Map.Entry<TableColumn, DomainFilter> test : tests.entrySet()) {
      if (!test.getKey().mayMatch(test.getValue(), member, group)) {
        return false;
      }
    }
    return true;
  }

  /** Text is parsed whole, whichever columns are read. */
  long weight(Member member, RowGroup group) {
    if (!parquet) {
      return group.chunks().stream().mapToLong(Content.ColumnChunk::bytes).sum();
    }
    long bytes = group.rows();
    for (TableColumn column : read) {
      bytes += column.bytes(member, group);
    }
    return bytes;
  }

  /** The weight of opening the files and, if they are text, of parsing them. */
  static double overhead(Snapshot snapshot) {
    boolean parquet = snapshot.isParquet();
    return snapshot.members().stream()
        .mapToDouble(member -> OPEN_BYTES + (parquet ? 0 : member.file().size()))
        .sum();
  }

  /** How heavy a split should be for a table to make enough of them to share out. */
  static long splitWeight(long tableWeight) {
    return Math.min(32 << 20, tableWeight / 64);
  }

  long weight(List<Member> members) {
    long total = 0;
    for (Member member : members) {
      total += OPEN_BYTES;
      for (RowGroup group : member.content().rowGroups()) {
        total += weight(member, group);
      }
    }
    return total;
  }
}
