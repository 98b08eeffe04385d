package dev.stretto.catalog.files.scan;

import com.google.common.base.Suppliers;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.stretto.catalog.Table;
import dev.stretto.catalog.files.folder.DataFile;
import dev.stretto.catalog.files.folder.Listing;
import dev.stretto.catalog.files.format.Content;
import dev.stretto.catalog.files.format.Opaque;
import dev.stretto.model.table.TableHandle;
import dev.stretto.model.type.Column;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table's files as one query sees them, and the schema that they add up to. */
public final class Snapshot {
  /** One file. Its partition has a value, or null, for each partition key. */
  record Member(DataFile file, List<@Nullable String> partition, int shape, Content content) {
    boolean isReadLike(Member other) {
      return file.equals(other.file) && partition.equals(other.partition) && shape == other.shape;
    }
  }

  private final List<Content.Layout> layouts = new ArrayList<>();
  private final List<Member> members = new ArrayList<>();
  private final List<Column> columns;
  private final List<String> partitionKeys;
  private final TableHandle name;
  private final List<TableState.Shape> shapes;
  private final Supplier<Table> table = Suppliers.memoize(this::describe);
  private final int rowGroups;

  /**
   * @param name the table's handle, but for its state
   * @param contents one for each entry
   * @param declared the columns, if Stretto created the table
   */
  public Snapshot(
      TableHandle name,
      List<Listing.Entry> entries,
      List<Content> contents,
      List<Column> declared) {
    this.name = name;
    Map<Content.Layout, Integer> numbers = new HashMap<>();
    Map<Content.Layout, Integer> seen = new IdentityHashMap<>();
    List<DataFile> examples = new ArrayList<>();
    for (int i = 0; i < entries.size(); i++) {
      Content.Layout layout = contents.get(i).layout();
      if (seen.computeIfAbsent(
              layout, same -> numbers.computeIfAbsent(same, unseen -> numbers.size()))
          == layouts.size()) {
        layouts.add(layout);
        examples.add(entries.get(i).file());
      }
    }
    TableColumns found = TableColumns.of(layouts, entries, declared);
    columns = found.columns();
    partitionKeys = found.partitionKeys();
    for (int i = 0; i < entries.size(); i++) {
      Listing.Entry entry = entries.get(i);
      int shape = Objects.requireNonNull(seen.get(contents.get(i).layout()));
      members.add(new Member(entry.file(), found.partition(entry), shape, contents.get(i)));
    }
    rowGroups = contents.stream().mapToInt(content -> content.rowGroups().size()).sum();
    shapes =
        IntStream.range(0, layouts.size())
            .mapToObj(i -> TableState.Shape.of(layouts.get(i), columns, examples.get(i)))
            .toList();
  }

  private Table describe() {
    TableStatistics statistics = new TableStatistics(this);
    return new Table(
        handle(version()),
        columns,
        statistics.rows(),
        statistics.columns(),
        true,
        Pruner.overhead(this),
        partitionKeys);
  }

  private TableHandle handle(String version) {
    String state = Opaque.write(new TableState(version, partitionKeys, shapes));
    return new TableHandle(name.catalog(), name.schema(), name.name(), state);
  }

  private String version() {
    Hasher hash = Hashing.murmur3_128().newHasher();
    for (Member member : members) {
      DataFile file = member.file();
      hash.putBytes(file.path().getBytes(StandardCharsets.UTF_8))
          .putLong(file.size())
          .putLong(file.modified())
          .putInt(member.shape())
          .putInt(member.partition().hashCode());
    }
    return hash.hash().toString();
  }

  public Table table() {
    return table.get();
  }

  /**
   * The table of which these files are about this share. Its cost has no bound, so that no task is
   * planned to read all of it, which would have to wait for the listing to end.
   */
  public Table extrapolated(double share) {
    TableStatistics statistics = new TableStatistics(this);
    return new Table(
        handle(UUID.randomUUID().toString()),
        columns,
        statistics.rows() / share,
        statistics.extrapolated(share),
        false,
        Double.POSITIVE_INFINITY,
        partitionKeys);
  }

  /** Whether it starts with the other's files, and reads all of its own as the other would. */
  public boolean continues(Snapshot other) {
    return columns.equals(other.columns)
        && partitionKeys.equals(other.partitionKeys)
        && shapes.equals(other.shapes)
        && files() >= other.files()
        && IntStream.range(0, other.files())
            .allMatch(i -> members.get(i).isReadLike(other.members.get(i)));
  }

  public int files() {
    return members.size();
  }

  public int rowGroups() {
    return rowGroups;
  }

  boolean isParquet() {
    return shapes.stream().allMatch(TableState.Shape::isParquet);
  }

  List<Column> columns() {
    return columns;
  }

  List<Member> members() {
    return members;
  }

  TableColumn column(String name) {
    Column column =
        columns.stream().filter(each -> each.name().equals(name)).findFirst().orElseThrow();
    return new TableColumn(column, partitionKeys.indexOf(name), layouts);
  }
}
