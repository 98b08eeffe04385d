package dev.stretto.model.status;

import java.util.Objects;

/** The release that this process runs. */
public final class Version {
  public static final String CURRENT =
      Objects.requireNonNullElse(Version.class.getPackage().getImplementationVersion(), "0.1.0");

  private Version() {}
}
