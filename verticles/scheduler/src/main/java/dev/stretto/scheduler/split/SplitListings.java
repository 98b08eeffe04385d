package dev.stretto.scheduler.split;

import dev.stretto.catalog.SplitSource;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.scheduler.event.Turns;
import java.util.ArrayList;
import java.util.List;

/** Opens a query's listings, and closes those that it leaves unfinished. */
public final class SplitListings {
  private final SplitLister lister;
  private final Turns turns;
  private final List<Listing> opened = new ArrayList<>();

  public SplitListings(SplitLister lister, Turns turns) {
    this.lister = lister;
    this.turns = turns;
  }

  /** The splits of each scan in turn. */
  public Listing splits(List<Scan> scans) {
    return open(scans.stream().map(lister::splits).toList());
  }

  /** Groups of splits in which the scans line up. */
  public Listing groups(List<Scan> scans) {
    return open(List.of(lister.groups(scans)));
  }

  public void close() {
    opened.forEach(Listing::close);
  }

  private Listing open(List<SplitSource> sources) {
    Listing listing = new Listing(sources, turns);
    opened.add(listing);
    return listing;
  }
}
