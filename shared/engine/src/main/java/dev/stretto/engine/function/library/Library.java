package dev.stretto.engine.function.library;

import dev.stretto.engine.function.Chapter;
import java.util.List;

/** The chapters of scalar functions. */
public final class Library {
  private Library() {}

  public static List<Chapter> chapters() {
    return List.of();
  }
}
