package dev.stretto.model.settings;

import com.fasterxml.jackson.annotation.JsonCreator;
import dev.stretto.model.session.Units;

/** A setting that users write as {@code 64MB}. */
public record ByteSize(long bytes) {
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static ByteSize of(String text) {
    return new ByteSize(Units.parseBytes(text));
  }

  @Override
  public String toString() {
    return Units.formatBytes(bytes);
  }
}
