package dev.stretto.model.id;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/** Has Presto's form, {@code 20270102_130624_00001_k3x9a}, and ends with the coordinator's id. */
public record QueryId(@JsonValue String value) {
  private static final String RERUN = "rerun_";

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public QueryId {}

  public NodeId coordinator() {
    return new NodeId(value.substring(value.lastIndexOf('_') + 1));
  }

  /** For the query's second run, since workers refuse the tasks of an id that has ended. */
  public QueryId rerun() {
    return new QueryId(RERUN + value);
  }

  /** The id that users know the query by. */
  public QueryId original() {
    return value.startsWith(RERUN) ? new QueryId(value.substring(RERUN.length())) : this;
  }

  @Override
  public String toString() {
    return value;
  }
}
