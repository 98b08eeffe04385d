package dev.stretto.model.id;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/** A stage's number within its query. */
public record StageId(@JsonValue int value) {
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public StageId {}

  @Override
  public String toString() {
    return Integer.toString(value);
  }
}
