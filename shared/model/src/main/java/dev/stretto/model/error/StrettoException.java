package dev.stretto.model.error;

/** Carries a {@link Failure} up the stack or through a future. */
public final class StrettoException extends RuntimeException {
  private final Failure failure;

  public StrettoException(Failure failure) {
    super(failure.message());
    this.failure = failure;
  }

  public StrettoException(ErrorCode code, String message) {
    this(Failure.of(code, message));
  }

  public StrettoException(ErrorCode code, String message, Throwable cause) {
    this(code, message);
    initCause(cause);
  }

  public Failure failure() {
    return failure;
  }
}
