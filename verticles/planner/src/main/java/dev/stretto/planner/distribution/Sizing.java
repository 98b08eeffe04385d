package dev.stretto.planner.distribution;

import dev.stretto.catalog.Table;
import dev.stretto.catalog.Table.ColumnStatistics;
import dev.stretto.model.plan.ClusterShape;
import dev.stretto.model.plan.Estimate;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Join;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.plan.Stage.Distribution;
import dev.stretto.model.session.Session;
import dev.stretto.model.session.SessionProperties;
import dev.stretto.model.table.Domain;
import dev.stretto.planner.optimizer.ColumnEstimate;
import dev.stretto.planner.optimizer.Estimator;
import dev.stretto.planner.optimizer.JoinCost;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The session's and the cluster's limits on sizes, and what moving rows costs, in about
 * nanoseconds.
 */
final class Sizing {
  private static final double ROW_OVERHEAD_BYTES = 4;

  /** About how many rows are read to find one value of a clustered column. */
  private static final double ROWS_PER_LOOKUP = 50_000;

  private static final double SEND_BYTE = 1;
  private static final double RECEIVE_BYTE = 1;
  private static final double HASH_ROW = 10;
  private static final double TASK = 1_500_000;
  private static final double READ_BYTE = 0.4;
  private static final double OVERHEAD_BYTE = 2;

  /** What it costs each of a stage's readers to wait for it, and to fetch its output. */
  private static final double STAGE_BARRIER = 5_000_000;

  /** About the most that one task scans. */
  private static final double BATCH_BYTES = 400 << 20;

  private static final int BUCKETS_PER_SLOT = 4;
  private static final int MAX_BUCKETS = 1024;

  private final Session session;
  private final ClusterShape cluster;
  private final Estimator estimator;
  private final long singleTaskBytes;

  Sizing(Session session, ClusterShape cluster, Estimator estimator) {
    this.session = session;
    this.cluster = cluster;
    this.estimator = estimator;
    singleTaskBytes = session.get(SessionProperties.SINGLE_TASK_MAX_SIZE);
  }

  /** About how many tasks a stage has. */
  int tasks() {
    return Math.max(2, cluster.parallelism());
  }

  int buckets() {
    int asked = session.get(SessionProperties.HASH_PARTITION_COUNT);
    return Math.min(
        asked > 0 ? asked : BUCKETS_PER_SLOT * Math.max(2, cluster.slots()), MAX_BUCKETS);
  }

  /** The distribution of the whole plan, if it is best run as one task. */
  Optional<Distribution> asOneTask(PlanNode plan) {
    List<Scan> scans = plan.find(Scan.class);
    boolean explodes =
        plan.find(Join.class).stream().anyMatch(join -> estimator.rows(join) > singleTaskBytes);
    if (scans.isEmpty() || (!explodes && readBytes(scans.stream()) < singleTaskBytes)) {
      return Optional.of(Distribution.SINGLE);
    }
    if (cluster.workers() != 1
        || session.properties().containsKey(SessionProperties.SINGLE_TASK_MAX_SIZE.name())) {
      return Optional.empty();
    }
    boolean parallel =
        isSmall(readBytes(scans.stream().filter(scan -> !estimator.table(scan).scansInParallel())));
    return parallel ? Optional.of(Distribution.WIDE) : Optional.empty();
  }

  /** Whether sharing these rows among tasks would cost more than it saves. */
  boolean isSmall(Estimate size) {
    return isSmall(bytes(size));
  }

  boolean isSmall(Scan scan) {
    return isSmall(readBytes(scan));
  }

  boolean fitsOneTask(Scan scan) {
    return readBytes(scan) < singleTaskBytes;
  }

  private boolean isSmall(double bytes) {
    return bytes < singleTaskBytes / 4.0;
  }

  private double readBytes(Stream<Scan> scans) {
    return scans.mapToDouble(this::readBytes).sum();
  }

  private double readBytes(Scan scan) {
    Table table = estimator.table(scan);
    double width = estimator.size(scan).bytes() / estimator.rows(scan);
    double rows = table.rows();
    double wholeWidth = 0;
    for (int i = 0; i < table.columns().size(); i++) {
      ColumnStatistics column = table.statistics().get(i);
      Domain domain = scan.constraint().get(table.columns().get(i).name());
      wholeWidth += column.averageBytes();
      if (domain != null && column.clustering() != null) {
        rows = Math.min(rows, rowsWithin(domain, column, table.rows()));
      }
    }
    // A connector that makes its rows itself pays for much of each row, whichever columns are read.
    return rows
        * (ROW_OVERHEAD_BYTES
            + table.overheadBytes() / Math.max(1, table.rows())
            + (table.scansInParallel() ? width : Math.max(width, wholeWidth / 4)));
  }

  private static double rowsWithin(Domain domain, ColumnStatistics column, double rows) {
    double low = ColumnEstimate.position(column.low());
    double high = ColumnEstimate.position(column.high());
    double from = domain.low() == null ? low : Math.max(low, ColumnEstimate.position(domain.low()));
    double to =
        domain.high() == null ? high : Math.min(high, ColumnEstimate.position(domain.high()));
    double share = Math.max(0, to - from) / (high - low);
    return Double.isFinite(share) ? rows * share + ROWS_PER_LOOKUP : rows;
  }

  private static double bytes(Estimate size) {
    return size.bytes() + size.rows() * ROW_OVERHEAD_BYTES;
  }

  boolean canBroadcast(Estimate size) {
    return bytes(size)
        <= cluster.broadcastLimit(session.get(SessionProperties.JOIN_MAX_BROADCAST_TABLE_SIZE));
  }

  double gatherCost(Part part) {
    return part.isOneTask() ? 0 : TASK + bytes(part.size()) * (SEND_BYTE + RECEIVE_BYTE);
  }

  double shuffleCost(Estimate size) {
    return tasks() * TASK + bytes(size) * (SEND_BYTE + RECEIVE_BYTE) + size.rows() * HASH_ROW;
  }

  /**
   * Whether the probe side's tasks would compute the build side sooner than they could fetch it.
   */
  boolean isCheaperToRepeat(Part build, Part probe) {
    List<Scan> scans = build.node().find(Scan.class);
    if (singleTaskBytes == 0
        || !scans.stream().allMatch(scan -> estimator.table(scan).scansInParallel())) {
      return false;
    }
    double once =
        READ_BYTE * readBytes(scans.stream()) * (1 + build.node().find(Join.class).size())
            + OVERHEAD_BYTE
                * scans.stream().mapToDouble(scan -> estimator.table(scan).overheadBytes()).sum();
    double readers = tasksOf(probe);
    double bytes = bytes(build.size());
    return readers * once
        < once + bytes * SEND_BYTE + tasks() * STAGE_BARRIER + readers * bytes * RECEIVE_BYTE;
  }

  /**
   * Whether a task's share of the probe side would make a far cheaper table than the build side.
   */
  boolean isSmallerInEachTask(Part probe, Part build) {
    Estimate share = probe.size().times(1 / tasksOf(probe));
    return 2 * (JoinCost.build(share) + JoinCost.probe(build.size(), share))
        < JoinCost.build(build.size()) + JoinCost.probe(share, build.size());
  }

  /** A table that is still being listed has no bound on its size. */
  private double tasksOf(Part part) {
    double batches = readBytes(part.node().find(Scan.class).stream()) / BATCH_BYTES;
    return Double.isFinite(batches) ? Math.max(tasks(), batches) : tasks();
  }

  /** Every task gets all the rows and builds a table of them. */
  double broadcastCost(Part part) {
    double sending = part.spread() == Part.Spread.ANYWHERE ? 0 : bytes(part.size()) * SEND_BYTE;
    return sending + tasks() * (bytes(part.size()) * RECEIVE_BYTE + JoinCost.build(part.size()));
  }
}
