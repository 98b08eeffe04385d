package dev.stretto.scheduler.split;

import dev.stretto.scheduler.cluster.Locality;

/**
 * Cuts a scan into waves of equal batches, one for each slot. A wave takes half of what is left, so
 * batches start large and shrink, and slots that run at different speeds end together. Halving
 * stops where a task's fixed cost would show, which is much sooner if it has to build hash tables.
 */
public final class BatchSizer {
  /** A statement over more splits than this is slow to print and to parse. */
  private static final int MAX_GROUPS = 512;

  /** A task should scan this many times what it builds, even past the usual largest batch. */
  private static final int SCAN_TO_BUILD = 8;

  private static final int MAX_STRETCH = 4;
  private static final int UNBUILT_LAST_WAVE_FRACTION = 4;

  private final long maxWeight;
  private int batchesLeftInWave;
  private long weightLeftInWave;

  public BatchSizer(long maxWeight) {
    this.maxWeight = maxWeight;
  }

  /**
   * @param buildBytes what each task reads besides its batch
   */
  public Batch cut(SplitQueue queue, Locality lane, int slots, long buildBytes, int maxGroups) {
    if (batchesLeftInWave == 0 || weightLeftInWave <= 0) {
      planWave(queue.weight(), Math.max(2, slots), buildBytes);
    }
    long target = weightLeftInWave / batchesLeftInWave--;
    int mostGroups = Math.min(maxGroups, MAX_GROUPS);
    Batch batch = queue.take(lane, target, mostGroups);
    // The wave's later batches make up for rounding, but not for a batch that was cut short.
    boolean cutShort = batch.groups().size() == mostGroups || !queue.lanes().contains(lane);
    weightLeftInWave -= cutShort ? Math.max(target, batch.weight()) : batch.weight();
    return batch;
  }

  private void planWave(long remaining, int batches, long buildBytes) {
    long largest =
        Math.max(maxWeight, Math.min(SCAN_TO_BUILD * buildBytes, MAX_STRETCH * maxWeight));
    long lastWaveBatch = buildBytes > 0 ? largest : largest / UNBUILT_LAST_WAVE_FRACTION;
    batchesLeftInWave = batches;
    weightLeftInWave =
        remaining / batches <= lastWaveBatch
            ? remaining
            : Math.min(remaining / 2, largest * batches);
  }
}
