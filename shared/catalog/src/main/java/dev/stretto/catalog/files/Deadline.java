package dev.stretto.catalog.files;

import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import java.time.Duration;

/** When a listing should pause. Asking is also how a listing learns that its query was canceled. */
record Deadline(long startNanos, long allowedNanos) {
  static final Deadline NEVER = new Deadline(System.nanoTime(), Long.MAX_VALUE);

  static Deadline after(Duration allowed) {
    return new Deadline(System.nanoTime(), allowed.toNanos());
  }

  boolean hasPassed() {
    if (Thread.currentThread().isInterrupted()) {
      throw new StrettoException(ErrorCode.USER_CANCELED, "Listing was canceled");
    }
    return System.nanoTime() - startNanos >= allowedNanos;
  }
}
