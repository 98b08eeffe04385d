package dev.stretto.model.error;

/** Presto's error names and numbers. Those that Presto lacks have Trino's. */
public enum ErrorCode {
  GENERIC_USER_ERROR(0),
  SYNTAX_ERROR(1),
  ABANDONED_QUERY(2),
  USER_CANCELED(3),
  PERMISSION_DENIED(4),
  NOT_FOUND(5),
  FUNCTION_NOT_FOUND(6),
  INVALID_FUNCTION_ARGUMENT(7),
  DIVISION_BY_ZERO(8),
  INVALID_CAST_ARGUMENT(9),
  ALREADY_EXISTS(12),
  NOT_SUPPORTED(13),
  INVALID_SESSION_PROPERTY(14),
  INVALID_WINDOW_FRAME(15),
  NUMERIC_VALUE_OUT_OF_RANGE(19),
  NOT_IN_TRANSACTION(21),
  INVALID_TABLE_PROPERTY(22),
  SUBQUERY_MULTIPLE_ROWS(28),
  QUERY_REJECTED(31),
  QUERY_TEXT_TOO_LARGE(35),
  QUERY_HAS_TOO_MANY_STAGES(40),

  GENERIC_INTERNAL_ERROR(65536),
  PAGE_TRANSPORT_ERROR(65539),
  NO_NODES_AVAILABLE(65541),
  REMOTE_TASK_ERROR(65542),
  SERVER_SHUTTING_DOWN(65545),
  REMOTE_HOST_GONE(65558),
  QUERY_PLANNING_TIMEOUT(65560),

  QUERY_QUEUE_FULL(131074),
  EXCEEDED_TIME_LIMIT(131075),
  EXCEEDED_CPU_LIMIT(131077),
  EXCEEDED_SPILL_LIMIT(131078),
  EXCEEDED_LOCAL_MEMORY_LIMIT(131079),

  /** A file is corrupt, ambiguous, or changed under the query. */
  BAD_DATA(16777216);

  public enum Kind {
    USER_ERROR,
    INTERNAL_ERROR,
    INSUFFICIENT_RESOURCES,
    EXTERNAL
  }

  private final int number;

  ErrorCode(int number) {
    this.number = number;
  }

  public int number() {
    return number;
  }

  public Kind kind() {
    return switch (number >> 16) {
      case 0 -> Kind.USER_ERROR;
      case 1 -> Kind.INTERNAL_ERROR;
      case 2 -> Kind.INSUFFICIENT_RESOURCES;
      default -> Kind.EXTERNAL;
    };
  }
}
