package dev.stretto.planner.system;

import dev.stretto.catalog.Connector;
import dev.stretto.catalog.Glance;
import dev.stretto.catalog.Table;
import dev.stretto.model.error.StrettoException;
import dev.stretto.planner.analysis.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The tables that one statement has asked connectors for, some of which may still be being listed.
 * Used by one thread at a time.
 */
public final class TableLookups {
  private record Unfinished(TableName name, Glance.Rest rest) {}

  private final List<Unfinished> unfinished = new ArrayList<>();
  private final Map<TableName, Table> completed = new HashMap<>();
  private boolean impatient;
  private boolean onlyRuns;

  /**
   * @param impatient whether the caller will {@link #confirm} what it makes of them
   */
  public TableLookups(boolean impatient) {
    this.impatient = impatient;
  }

  /** Says that planning the statement changes nothing, and so can be done again. */
  public void allowGlances() {
    onlyRuns = true;
  }

  Optional<Table> table(Connector connector, TableName name) {
    if (completed.containsKey(name)) {
      return Optional.of(completed.get(name));
    }
    if (!impatient || !onlyRuns) {
      return connector.table(name.schema(), name.name());
    }
    Optional<Glance> glance = connector.glance(name.schema(), name.name());
    glance.map(Glance::rest).ifPresent(rest -> unfinished.add(new Unfinished(name, rest)));
    return glance.map(Glance::table);
  }

  public boolean isProvisional() {
    return !unfinished.isEmpty();
  }

  /**
   * Ends the listings, and returns whether every table is as it was given out. From now on, only
   * whole tables are.
   */
  public boolean confirm() {
    impatient = false;
    try {
      for (Unfinished table : unfinished) {
        Glance.Completion completion = table.rest().finish();
        completed.put(table.name(), completion.table());
        if (!completion.confirmed()) {
          return false;
        }
      }
      return true;
    } catch (StrettoException reportedWhenLookedUpAgain) {
      return false;
    }
  }
}
