package dev.stretto.planner.analysis;

import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;

/** Lets long planning work notice that its query was canceled or ran out of time. */
public final class Cancellation {
  private Cancellation() {}

  /** Throws once the planning thread has been interrupted. */
  public static void check() {
    if (Thread.currentThread().isInterrupted()) {
      throw new StrettoException(ErrorCode.USER_CANCELED, "Planning was canceled");
    }
  }
}
