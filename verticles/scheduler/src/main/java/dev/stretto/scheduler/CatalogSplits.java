package dev.stretto.scheduler;

import dev.stretto.catalog.Catalogs;
import dev.stretto.catalog.SplitSource;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.scheduler.split.SplitLister;
import java.util.List;

/** Lists splits through the connectors. */
record CatalogSplits(Catalogs catalogs) implements SplitLister {
  @Override
  public SplitSource splits(Scan scan) {
    return catalogs.connector(scan.table().catalog()).splits(scan);
  }

  @Override
  public SplitSource groups(List<Scan> scans) {
    return catalogs.connector(scans.get(0).table().catalog()).groups(scans);
  }
}
