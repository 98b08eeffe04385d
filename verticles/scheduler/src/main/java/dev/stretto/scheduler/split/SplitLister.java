package dev.stretto.scheduler.split;

import dev.stretto.catalog.SplitSource;
import dev.stretto.model.plan.PlanNode.Scan;
import java.util.List;

/** The catalogs, as far as scheduling needs them. Neither method blocks. */
public interface SplitLister {
  SplitSource splits(Scan scan);

  /** Groups in which the scans line up by key. */
  SplitSource groups(List<Scan> scans);
}
