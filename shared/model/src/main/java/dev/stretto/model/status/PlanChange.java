package dev.stretto.model.status;

import dev.stretto.model.id.StageId;

/** Something that the runtime optimizer did to a stage, and the sizes that led to it. */
public record PlanChange(StageId stage, Kind kind, String reason) {
  public enum Kind {
    SWAP_JOIN_SIDES,
    BROADCAST_JOIN,
    PARTITION_COUNT,
    SPLIT_SKEW,
    SKIP_STAGE,
    DYNAMIC_FILTER
  }
}
