package dev.stretto.dispatch.query;

import dev.stretto.model.message.Planning.SessionChange;
import dev.stretto.model.type.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a client is told besides the rows.
 *
 * @param updateType set for statements that are not queries
 */
public record Outcome(
    List<Column> columns,
    @Nullable String updateType,
    @Nullable Long updateCount,
    List<SessionChange> changes) {
  /** Whether the statement has nothing to show but that it worked. */
  public boolean isBareCommand() {
    return updateType != null && updateCount == null;
  }

  static Outcome ofQuery(List<Column> columns) {
    return new Outcome(columns, null, null, List.of());
  }
}
