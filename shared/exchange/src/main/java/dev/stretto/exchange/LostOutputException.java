package dev.stretto.exchange;

import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.Failure;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.id.AttemptId;

/** An attempt's output cannot be read to its end. */
public final class LostOutputException extends RuntimeException {
  private final AttemptId producer;

  public LostOutputException(AttemptId producer, String reason) {
    super(
        message(producer, reason),
        new StrettoException(
            new Failure(ErrorCode.PAGE_TRANSPORT_ERROR, message(producer, reason), null, true)));
    this.producer = producer;
  }

  private static String message(AttemptId producer, String reason) {
    return "Could not read the output of task " + producer + ": " + reason;
  }

  public AttemptId producer() {
    return producer;
  }
}
