package dev.stretto.catalog.files.scan;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.stretto.catalog.Table;
import dev.stretto.catalog.files.folder.DataFile;
import dev.stretto.catalog.files.folder.FileName;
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
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table's files as one query sees them, and the schema that they add up to. */
public final class Snapshot {
  /** One file. Its partition has a value, or null, for each partition key. */
  record Member(DataFile file, List<@Nullable String> partition, int shape, Content content) {}

  private final List<Content.Layout> layouts = new ArrayList<>();
  private final List<Member> members = new ArrayList<>();
  private final List<Column> columns;
  private final List<String> partitionKeys;
  private final Table table;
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
    Map<Content.Layout, Integer> shapes = new HashMap<>();
    Map<Content.Layout, Integer> seen = new IdentityHashMap<>();
    List<DataFile> examples = new ArrayList<>();
    for (int i = 0; i < entries.size(); i++) {
      Content.Layout layout = contents.get(i).layout();
      if (seen.computeIfAbsent(
              layout, same -> shapes.computeIfAbsent(same, unseen -> shapes.size()))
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
    TableState state =
        new TableState(
            version(entries),
            partitionKeys,
            IntStream.range(0, layouts.size())
                .mapToObj(i -> TableState.Shape.of(layouts.get(i), columns, examples.get(i)))
                .toList());
    TableStatistics statistics = new TableStatistics(this);
    table =
        new Table(
            new TableHandle(name.catalog(), name.schema(), name.name(), Opaque.write(state)),
            columns,
            statistics.rows(),
            statistics.columns(),
            true,
            Pruner.overhead(this));
  }

  private static String version(List<Listing.Entry> entries) {
    Hasher hash = Hashing.murmur3_128().newHasher();
    for (Listing.Entry entry : entries) {
      DataFile file = entry.file();
      hash.putBytes(file.path().getBytes(StandardCharsets.UTF_8))
          .putLong(file.size())
          .putLong(file.modified());
    }
    return hash.hash().toString();
  }

  public Table table() {
    return table;
  }

  public List<String> partitionKeys() {
    return partitionKeys;
  }

  public int rowGroups() {
    return rowGroups;
  }

  public boolean isParquet() {
    return layouts.stream().allMatch(layout -> layout.reader().format() == FileName.Format.PARQUET);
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
