package dev.stretto.model.id;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.concurrent.ThreadLocalRandom;

/** One incarnation of a node: a process that rejoins the cluster takes a new id. */
public record NodeId(@JsonValue String value) {
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public NodeId {}

  /** Five lower-case letters and digits, which fit the tail of a Presto query id. */
  public static NodeId random() {
    int smallest = 36 * 36 * 36 * 36;
    return new NodeId(
        Integer.toString(ThreadLocalRandom.current().nextInt(smallest, smallest * 36), 36));
  }

  @Override
  public String toString() {
    return value;
  }
}
