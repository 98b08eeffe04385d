package dev.stretto.model.id;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/** Has Presto's form, {@code 20270102_130624_00001_k3x9a}, and ends with the coordinator's id. */
public record QueryId(@JsonValue String value) {
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public QueryId {}

  public NodeId coordinator() {
    return new NodeId(value.substring(value.lastIndexOf('_') + 1));
  }

  @Override
  public String toString() {
    return value;
  }
}
