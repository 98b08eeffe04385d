package dev.stretto.launcher.config;

/** A node cannot start as it was set up. The message is one line for the operator. */
public final class StartupException extends RuntimeException {
  public StartupException(String message) {
    super(message);
  }
}
