package dev.stretto.launcher.config;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;

/** A node cannot start as it was set up. The message is one line for the operator. */
public final class StartupException extends RuntimeException {
  public StartupException(String message) {
    super(message);
  }

  public static StartupException unreadable(Object source, IOException cause) {
    String reason =
        cause instanceof NoSuchFileException
            ? "no such file"
            : cause instanceof AccessDeniedException
                ? "permission denied"
                : cause instanceof CharacterCodingException
                    ? "it is not UTF-8"
                    : cause.getMessage();
    return new StartupException("Cannot read " + source + ": " + reason);
  }
}
