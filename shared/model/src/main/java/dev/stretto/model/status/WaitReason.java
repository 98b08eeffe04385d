package dev.stretto.model.status;

/** Why a query, stage or task is not moving. */
public enum WaitReason {
  FIRST_POLL,
  RESOURCE_GROUP,
  PLANNER,
  NO_WORKERS,
  CHILD_SECTIONS,
  MATERIALIZATION_LIMIT,
  EARLIER_PHASE,
  BUILD_INPUT,
  INPUT_DATA,
  SPLIT_LISTING,
  SLOT,

  SLOW_CONSUMER,
  SLOW_CLIENT
}
