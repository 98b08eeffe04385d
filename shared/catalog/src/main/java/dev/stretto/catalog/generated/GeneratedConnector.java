package dev.stretto.catalog.generated;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.stretto.catalog.Connector;
import dev.stretto.catalog.ListedSplits;
import dev.stretto.catalog.ScanSource;
import dev.stretto.catalog.SplitSource;
import dev.stretto.catalog.Table;
import dev.stretto.catalog.TableWriter;
import dev.stretto.engine.type.ArrowFields;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.table.Split;
import dev.stretto.model.table.SplitGroup;
import dev.stretto.model.table.TableHandle;
import dev.stretto.model.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Schema;

/** Serves a generated dataset. A schema names a scale: {@code tiny}, or {@code sf} and a number. */
public final class GeneratedConnector implements Connector {
  private static final Pattern SCALE = Pattern.compile("sf(\\d{1,6}(\\.\\d{1,6})?)");
  private static final double TINY = 0.01;
  private static final double MAX_SCALE = 100_000;
  private static final int MAX_SPLITS = 10_000;
  private static final int MAX_TABLES = 1_000;

  private final String catalog;
  private final Dataset dataset;
  private final ChunkCache chunks = new ChunkCache();
  private final LoadingCache<TableHandle, GeneratedTable> tables;

  private GeneratedConnector(String catalog, Dataset dataset) {
    this.catalog = catalog;
    this.dataset = dataset;
    this.tables =
        Caffeine.newBuilder()
            .maximumSize(MAX_TABLES)
            .executor(Runnable::run)
            .build(handle -> dataset.table(handle.name(), scale(handle.schema())));
  }

  public static Connector tpch(String catalog) {
    return new GeneratedConnector(catalog, new Tpch());
  }

  public static Connector tpcds(String catalog) {
    return new GeneratedConnector(catalog, new Tpcds());
  }

  /** Zero if the schema names no scale. */
  private static double scale(String schema) {
    Matcher matcher = SCALE.matcher(schema);
    double scale = matcher.matches() ? Double.parseDouble(matcher.group(1)) : 0;
    return schema.equals("tiny") ? TINY : scale <= MAX_SCALE ? scale : 0;
  }

  @Override
  public boolean hasNulls() {
    return dataset.hasNulls();
  }

  @Override
  public List<String> schemas() {
    return dataset.schemas();
  }

  @Override
  public boolean hasSchema(String schema) {
    return scale(schema) > 0;
  }

  @Override
  public List<String> tables(String schema) {
    return hasSchema(schema) ? dataset.tables() : List.of();
  }

  @Override
  public Optional<Table> table(String schema, String name) {
    if (!tables(schema).contains(name)) {
      return Optional.empty();
    }
    TableHandle handle = new TableHandle(catalog, schema, name, "");
    GeneratedTable table = tables.get(handle);
    return Optional.of(new Table(handle, table.columns(), table.rows(), table.statistics(), false));
  }

  @Override
  public SplitSource splits(Scan scan) {
    return groups(List.of(scan));
  }

  /** Tables that are clustered alike have the same parts. */
  @Override
  public SplitSource groups(List<Scan> scans) {
    int parts = tables.get(scans.get(0).table()).parts();
    int step = (parts + MAX_SPLITS - 1) / MAX_SPLITS;
    return new ListedSplits(
        IntStream.iterate(0, first -> first < parts, first -> first + step)
            .mapToObj(first -> group(scans, first, Math.min(parts, first + step)))
            .filter(group -> !group.splits().isEmpty())
            .iterator());
  }

  private SplitGroup group(List<Scan> scans, int first, int end) {
    List<Split> splits = new ArrayList<>();
    double bytes = 0;
    for (Scan scan : scans) {
      GeneratedTable table = tables.get(scan.table());
      if (table.mayMatch(first, end, scan.constraint())) {
        splits.add(new Split(scan.id(), scan.table().toString(), first + "-" + end));
        double rows = (double) table.rows() * (end - first) / table.parts();
        for (int column : positions(table, scan)) {
          bytes += rows * table.statistics().get(column).averageBytes();
        }
      }
    }
    return SplitGroup.anywhere(splits, Math.max(1, (long) bytes));
  }

  @Override
  public ScanSource read(Scan scan, List<Split> splits) {
    GeneratedTable table = tables.get(scan.table());
    List<Integer> columns = positions(table, scan);
    Schema schema =
        new Schema(
            IntStream.range(0, columns.size())
                .mapToObj(
                    i ->
                        ArrowFields.of(
                            scan.outputs().isEmpty() ? "any" : scan.outputs().get(i).name(),
                            table.columns().get(columns.get(i)).type()))
                .toList());
    List<Integer> parts = splits.stream().flatMap(GeneratedConnector::parts).toList();
    return new ScanSource.Arrow(
        allocator ->
            new ChunkReader(
                allocator,
                schema,
                parts.stream()
                    .map(part -> chunks.read(scan.table(), table, part, columns))
                    .iterator()));
  }

  private static Stream<Integer> parts(Split split) {
    String[] range = split.detail().split("-");
    return IntStream.range(Integer.parseInt(range[0]), Integer.parseInt(range[1])).boxed();
  }

  private static List<Integer> positions(GeneratedTable table, Scan scan) {
    List<String> names = table.columns().stream().map(Column::name).toList();
    return scan.columns().isEmpty()
        ? List.of(0)
        : scan.columns().stream().map(names::indexOf).toList();
  }

  @Override
  public TableWriter writer() {
    throw new StrettoException(
        ErrorCode.NOT_SUPPORTED, "Catalog '" + catalog + "' holds generated data and is read-only");
  }
}
