package dev.stretto.catalog.files.scan;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.stretto.catalog.ScanSource;
import dev.stretto.catalog.files.folder.DataFile;
import dev.stretto.catalog.files.folder.FileName;
import dev.stretto.catalog.files.format.Opaque;
import dev.stretto.catalog.files.format.Reader;
import dev.stretto.catalog.files.scan.Pieces.KeyRange;
import dev.stretto.catalog.files.scan.Pieces.Piece;
import dev.stretto.catalog.files.text.TextStream;
import dev.stretto.engine.type.SqlText;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.table.Split;
import dev.stretto.model.type.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Prints a task's splits of one scan as few reader calls as it can. One plain call is what lets
 * DuckDB push filters down and scan on several cores.
 */
public final class ScanSql {
  /** Past this many files with pruned row groups, one call that prunes again beats one for each. */
  private static final int MAX_RANGED_FILES = 16;

  /** DuckDB copies a call's list of partition values for every batch of rows. */
  private static final int MAX_PARTITIONED_FILES = 500;

  private final Scan scan;
  private final TableState state;
  private final List<String> selects = new ArrayList<>();
  private final Map<String, ScanSource.Input> streams = new LinkedHashMap<>();

  private ScanSql(Scan scan) {
    this.scan = scan;
    this.state = TableState.of(scan.table());
  }

  public static ScanSource read(Scan scan, List<Split> splits) {
    List<Pieces> details =
        splits.stream().map(split -> Opaque.read(split.detail(), Pieces.class)).toList();
    ScanSql sql = new ScanSql(scan);
    Map<DataFile, Reader> files = new LinkedHashMap<>();
    for (Pieces detail : details) {
      detail
          .pieces()
          .forEach(
              piece -> files.put(piece.file(), sql.state.shapes().get(piece.shape()).reader()));
    }
    files.keySet().forEach(DataFile::requireUnchanged);
    if (details.isEmpty()) {
      sql.selects.add(
          sql.select(i -> SqlText.cast("NULL", scan.outputs().get(i).type())) + " WHERE false");
    } else if (details.get(0).keys() == null) {
      sql.addRows(details.stream().flatMap(detail -> detail.pieces().stream()).toList());
    } else {
      sql.addKeys(details);
    }
    List<Piece> pieces =
        details.stream().flatMap(detail -> detail.pieces().stream()).distinct().toList();
    return new ScanSource.Sql(
        union(sql.selects),
        sql.streams,
        new ScanCheck(files),
        pieces.stream().mapToLong(Piece::rows).sum(),
        pieces.stream().mapToLong(Piece::bytes).sum());
  }

  /** Balanced, since DuckDB limits how deep a statement may be. */
  private static String union(List<String> selects) {
    int half = selects.size() / 2;
    return half == 0
        ? selects.get(0)
        : "("
            + union(selects.subList(0, half))
            + ") UNION ALL ("
            + union(selects.subList(half, selects.size()))
            + ")";
  }

  private void addRows(List<Piece> pieces) {
    Map<Piece, List<Piece>> byFile =
        pieces.stream()
            .collect(Collectors.groupingBy(Piece::whole, LinkedHashMap::new, Collectors.toList()));
    alike(Maps.filterEntries(byFile, this::isStreamed).keySet())
        .forEach(files -> addStream(files, byFile));
    addRowGroups(Maps.filterEntries(byFile, file -> !isStreamed(file)));
  }

  /** DuckDB reads no part of a text file, but is the quicker for the whole of a JSON one. */
  private boolean isStreamed(Map.Entry<Piece, List<Piece>> file) {
    List<Piece> runs = file.getValue();
    return runs.get(0).text() != null
        && (state.shapes().get(file.getKey().shape()).reader().format() == FileName.Format.CSV
            || runs.stream().mapToLong(Piece::rows).sum() < file.getKey().fileRows());
  }

  private void addStream(List<Piece> files, Map<Piece, List<Piece>> byFile) {
    TableState.Shape shape = state.shapes().get(files.get(0).shape());
    List<TextStream.Part> parts = new ArrayList<>();
    for (int i = 0; i < files.size(); i++) {
      for (Piece run : Objects.requireNonNull(byFile.get(files.get(i)))) {
        parts.add(new TextStream.Part(run.file(), i, Objects.requireNonNull(run.text())));
      }
    }
    TextStream stream =
        new TextStream(
            shape.reader(),
            scan.columns().stream()
                .map(shape.fields()::get)
                .filter(Objects::nonNull)
                .distinct()
                .toList(),
            files.stream().map(Piece::file).toList(),
            parts);
    String name = "text_" + scan.id() + "_" + streams.size();
    streams.put(name, stream);
    selects.add(select(i -> value(i, shape, files)) + " FROM " + stream.over(name));
  }

  private void addRowGroups(Map<Piece, List<Piece>> byFile) {
    boolean ranged =
        byFile.keySet().stream().filter(file -> file.wantedRows() < file.fileRows()).count()
            <= MAX_RANGED_FILES;
    List<Piece> whole = new ArrayList<>();
    byFile.forEach(
        (file, runs) -> {
          long rows = runs.stream().mapToLong(Piece::rows).sum();
          if (rows == (ranged ? file.fileRows() : file.wantedRows())) {
            whole.add(file);
          } else {
            addCall(List.of(file), shape -> Optional.of(rowRanges(runs)));
          }
        });
    addCalls(whole, shape -> Optional.empty());
  }

  private static String rowRanges(List<Piece> runs) {
    List<Piece> merged = new ArrayList<>();
    runs.stream()
        .sorted(Comparator.comparing(Piece::firstRow))
        .forEach(run -> Piece.append(merged, run));
    return merged.stream()
        .map(run -> "file_row_number BETWEEN " + run.firstRow() + " AND " + (run.endRow() - 1))
        .collect(Collectors.joining(" OR ", "(", ")"));
  }

  /** Neighbouring ranges of keys become one. DuckDB skips row groups by the range itself. */
  private void addKeys(List<Pieces> details) {
    List<Pieces> sorted = new ArrayList<>(details);
    sorted.sort(
        Comparator.comparing(
            detail -> Objects.requireNonNullElse(keys(detail).low(), Long.MIN_VALUE)));
    String key = Objects.requireNonNull(scan.groupedBy());
    for (int first = 0, end = 1; first < sorted.size(); first = end++) {
      while (end < sorted.size()
          && Objects.equals(keys(sorted.get(end - 1)).end(), keys(sorted.get(end)).low())) {
        end++;
      }
      KeyRange start = keys(sorted.get(first));
      KeyRange range =
          new KeyRange(start.low(), keys(sorted.get(end - 1)).end(), start.dates(), start.nulls());
      addCalls(
          sorted.subList(first, end).stream()
              .flatMap(detail -> detail.pieces().stream())
              .map(Piece::whole)
              .distinct()
              .toList(),
          shape -> range.predicate(shape.value(key, range.dates() ? Type.DATE : Type.BIGINT)));
    }
  }

  private static KeyRange keys(Pieces detail) {
    return Objects.requireNonNull(detail.keys());
  }

  private interface Condition {
    Optional<String> over(TableState.Shape shape);
  }

  private void addCalls(List<Piece> files, Condition condition) {
    alike(files).forEach(some -> addCall(some, condition));
  }

  /** In lists that one call or stream can read. */
  private Stream<List<Piece>> alike(Collection<Piece> files) {
    int most =
        Collections.disjoint(scan.columns(), state.partitionKeys())
            ? Integer.MAX_VALUE
            : MAX_PARTITIONED_FILES;
    return files.stream()
        .collect(Collectors.groupingBy(Piece::shape, LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .flatMap(shaped -> Lists.partition(shaped, most).stream());
  }

  private void addCall(List<Piece> files, Condition condition) {
    TableState.Shape shape = state.shapes().get(files.get(0).shape());
    List<String> conditions =
        Stream.concat(Stream.ofNullable(shape.reader().filter()), condition.over(shape).stream())
            .toList();
    selects.add(
        select(i -> value(i, shape, files))
            + " FROM "
            + shape.reader().over(files.stream().map(Piece::file).toList())
            + (conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions)));
  }

  private String select(IntFunction<String> value) {
    return scan.outputs().isEmpty()
        ? "SELECT true AS present"
        : IntStream.range(0, scan.outputs().size())
            .mapToObj(
                i -> value.apply(i) + " AS " + SqlText.identifier(scan.outputs().get(i).name()))
            .collect(Collectors.joining(", ", "SELECT ", ""));
  }

  private String value(int output, TableState.Shape shape, List<Piece> files) {
    String column = scan.columns().get(output);
    Type type = scan.outputs().get(output).type();
    int key = state.partitionKeys().indexOf(column);
    if (key < 0) {
      return shape.value(column, type);
    }
    List<Literal> values =
        files.stream().map(file -> new Literal(type, file.partition().get(key))).toList();
    if (values.stream().allMatch(values.get(0)::equals)) {
      return SqlText.literal(values.get(0));
    }
    String texts =
        values.stream()
            .map(value -> value.text() == null ? "NULL" : SqlText.string(value.text()))
            .collect(Collectors.joining(", ", "[", "]"));
    return SqlText.cast(texts, Type.array(type)) + "[CAST(file_index AS BIGINT) + 1]";
  }
}
