package dev.stretto.scheduler.simulation;

import dev.stretto.catalog.SplitSource;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.table.Split;
import dev.stretto.model.table.SplitGroup;
import dev.stretto.model.table.TableHandle;
import dev.stretto.scheduler.cluster.Locality;
import dev.stretto.scheduler.event.EventLoop;
import dev.stretto.scheduler.split.SplitLister;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;

/** Names simulated tables, and lists their splits. */
final class SimCatalog implements SplitLister {
  private final EventLoop loop;
  private final List<SimTable> tables = new ArrayList<>();
  private final Set<SplitSource> open = new HashSet<>();

  SimCatalog(EventLoop loop) {
    this.loop = loop;
  }

  TableHandle register(SimTable table) {
    tables.add(table);
    return new TableHandle("sim", "sim", Integer.toString(tables.size() - 1), "");
  }

  SimTable table(Scan scan) {
    return tables.get(Integer.parseInt(scan.table().name()));
  }

  SimTable table(Split split) {
    return tables.get(Integer.parseInt(split.uri()));
  }

  int openListings() {
    return open.size();
  }

  @Override
  public SplitSource splits(Scan scan) {
    return groups(List.of(scan));
  }

  /** The tables of one group have equally many splits. */
  @Override
  public SplitSource groups(List<Scan> scans) {
    SplitSource source = new Source(scans, table(scans.get(0)));
    open.add(source);
    return source;
  }

  private final class Source implements SplitSource {
    private final List<Scan> scans;
    private final SimTable table;
    private int listed;

    Source(List<Scan> scans, SimTable table) {
      this.scans = scans;
      this.table = table;
    }

    @Override
    public CompletionStage<SplitSource.Batch> next(int maxGroups) {
      int from = listed;
      listed += Math.min(table.splits() - from, Math.min(maxGroups, table.listedAtOnce()));
      SplitSource.Batch batch =
          new SplitSource.Batch(
              IntStream.range(from, listed).mapToObj(this::group).toList(),
              listed == table.splits());
      if (table.listingMillis() == 0) {
        return CompletableFuture.completedFuture(batch);
      }
      CompletableFuture<SplitSource.Batch> answer = new CompletableFuture<>();
      loop.after(Duration.ofMillis(table.listingMillis()), () -> answer.complete(batch));
      return answer;
    }

    @Override
    public void close() {
      open.remove(this);
    }

    private SplitGroup group(int number) {
      Locality locality = table.locality().apply(number);
      List<Split> splits = new ArrayList<>(scans.size());
      scans.forEach(
          scan -> splits.add(new Split(scan.id(), scan.table().name(), Integer.toString(number))));
      return new SplitGroup(splits, table.splitWeight(), locality.affinity(), locality.locations());
    }
  }
}
