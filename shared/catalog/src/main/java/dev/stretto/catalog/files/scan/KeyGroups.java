package dev.stretto.catalog.files.scan;

import dev.stretto.catalog.Range;
import dev.stretto.catalog.files.format.Content;
import dev.stretto.catalog.files.scan.Pieces.KeyRange;
import dev.stretto.catalog.files.scan.Pieces.Piece;
import dev.stretto.catalog.files.scan.Pruner.Wanted;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.table.Split;
import dev.stretto.model.table.SplitGroup;
import dev.stretto.model.type.Type.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Cuts scans that are clustered on a key into ranges of that key. Each split filters by its exact
 * range, so clustering decides only how often a row group is read, never which rows come back.
 */
public final class KeyGroups {
  /** A row group, whose keys are from {@code low} to {@code high}. */
  private record Keyed(Wanted wanted, long low, long high, boolean nulls) {}

  private final long[] cuts;
  private final boolean dates;
  private final List<List<Split>> splits = new ArrayList<>();
  private final long[] weights;

  private KeyGroups(long[] cuts, boolean dates) {
    this.cuts = cuts;
    this.dates = dates;
    this.weights = new long[cuts.length + 1];
    for (int i = 0; i < weights.length; i++) {
      splits.add(new ArrayList<>());
    }
  }

  /** There is a snapshot for each scan. */
  public static Iterator<SplitGroup> of(List<Snapshot> snapshots, List<Scan> scans) {
    List<List<Keyed>> keyed =
        IntStream.range(0, scans.size())
            .mapToObj(i -> keyed(snapshots.get(i), scans.get(i)))
            .toList();
    KeyGroups groups =
        new KeyGroups(
            cuts(Collections.max(keyed, Comparator.comparing(KeyGroups::weight))),
            key(snapshots.get(0), scans.get(0)).type().is(Kind.DATE));
    for (int i = 0; i < scans.size(); i++) {
      groups.add(scans.get(i), keyed.get(i));
    }
    return IntStream.range(0, groups.weights.length)
        .filter(i -> !groups.splits.get(i).isEmpty())
        .mapToObj(i -> SplitGroup.anywhere(groups.splits.get(i), groups.weights[i]))
        .iterator();
  }

  private static TableColumn key(Snapshot snapshot, Scan scan) {
    return snapshot.column(Objects.requireNonNull(scan.groupedBy()));
  }

  private static List<Keyed> keyed(Snapshot snapshot, Scan scan) {
    Pruner pruner = new Pruner(snapshot, scan);
    TableColumn key = key(snapshot, scan);
    List<Keyed> keyed = new ArrayList<>();
    for (Snapshot.Member member : snapshot.members()) {
      for (Wanted wanted : pruner.wanted(member)) {
        Content.ColumnChunk chunk = key.chunk(member, wanted.group());
        boolean nulls = chunk.nulls() != 0;
        long high = chunk.nulls() == wanted.group().rows() ? Long.MIN_VALUE : Long.MAX_VALUE;
        keyed.add(
            chunk.range() instanceof Range.Points range
                ? new Keyed(
                    wanted, range.low().longValueExact(), range.high().longValueExact(), nulls)
                : new Keyed(wanted, Long.MIN_VALUE, high, nulls));
      }
    }
    return keyed;
  }

  private static long weight(List<Keyed> groups) {
    return groups.stream().mapToLong(group -> group.wanted().weight()).sum();
  }

  /** Ranges start where the heaviest scan's row groups do. */
  private static long[] cuts(List<Keyed> groups) {
    long target = Pruner.splitWeight(weight(groups));
    TreeSet<Long> cuts = new TreeSet<>();
    long weight = 0;
    for (Keyed group : groups.stream().sorted(Comparator.comparing(Keyed::low)).toList()) {
      if (weight > target && group.low() > Long.MIN_VALUE) {
        cuts.add(group.low());
        weight = 0;
      }
      weight += group.wanted().weight();
    }
    return cuts.stream().mapToLong(Long::longValue).toArray();
  }

  private void add(Scan scan, List<Keyed> groups) {
    Map<Integer, List<Piece>> pieces = new HashMap<>();
    for (Keyed group : groups) {
      int first = rangeOf(group.low());
      int last = rangeOf(group.high());
      for (int range = first; range <= last; range++) {
        Piece.append(
            pieces.computeIfAbsent(range, unseen -> new ArrayList<>()), group.wanted().piece());
        weights[range] += 1 + group.wanted().weight() / (last - first + 1);
      }
      if (group.nulls() && first > 0) {
        Piece.append(
            pieces.computeIfAbsent(0, unseen -> new ArrayList<>()), group.wanted().piece());
      }
    }
    boolean nulls = groups.stream().anyMatch(Keyed::nulls);
    pieces.forEach(
        (range, its) -> splits.get(range).add(new Pieces(its, keys(range, nulls)).split(scan)));
  }

  private int rangeOf(long key) {
    int found = Arrays.binarySearch(cuts, key);
    return found >= 0 ? found + 1 : -found - 1;
  }

  private KeyRange keys(int range, boolean nulls) {
    return new KeyRange(
        range == 0 ? null : cuts[range - 1],
        range == cuts.length ? null : cuts[range],
        dates,
        nulls);
  }
}
