package dev.stretto.scheduler.simulation;

import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.Failure;

/**
 * What becomes of an attempt once it has read its inputs.
 *
 * @param failure how it ends after that time, if not by finishing
 * @param crashes whether it then takes its worker down
 */
record Fate(long millis, Failure failure, boolean crashes) {
  static Fate takes(long millis) {
    return new Fate(millis, null, false);
  }

  static Fate fails(ErrorCode code) {
    return new Fate(20, Failure.of(code, "Simulated " + code), false);
  }

  static Fate crash() {
    return new Fate(100, null, true);
  }
}
