package dev.stretto.model.id;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/** Names a scan or remote source, the leaves that a task is fed through. Unique in its query. */
public record SourceId(@JsonValue int value) {
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public SourceId {}

  @Override
  public String toString() {
    return Integer.toString(value);
  }
}
