package dev.stretto.catalog;

import org.jspecify.annotations.Nullable;

/**
 * A table as far as it has been listed, so that work on it can start. Its scans' split sources grow
 * as the rest is listed. Nothing made from it may be shown or kept until it is confirmed.
 *
 * @param rest null if the listing has ended
 */
public record Glance(Table table, @Nullable Rest rest) {
  public interface Rest {
    /** Lists the rest, on the caller's thread. Called at most once. */
    Completion finish();
  }

  /**
   * @param table as the whole listing shows it
   * @param confirmed whether scans of the glance's table give exactly this one's rows and types
   */
  public record Completion(Table table, boolean confirmed) {}

  public static Glance whole(Table table) {
    return new Glance(table, null);
  }
}
