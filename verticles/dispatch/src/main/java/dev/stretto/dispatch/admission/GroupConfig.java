package dev.stretto.dispatch.admission;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import dev.stretto.model.message.Json;
import dev.stretto.model.session.Units;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A checked tree of resource groups, and the selectors that lead into it. */
public final class GroupConfig {
  private static final int DEFAULT_CONCURRENCY = 200;

  /** A selector, and the groups from the root down to its leaf. */
  record Route(Selector selector, List<GroupRules> chain) {}

  private record FileSpec(
      @Nullable List<GroupSpec> rootGroups,
      @Nullable List<Selector> selectors,
      @Nullable String cpuQuotaPeriod) {}

  final List<GroupRules> roots;
  final List<Route> routes;

  private GroupConfig(List<GroupRules> roots, List<Selector> selectors) {
    this.roots = roots;
    this.routes =
        selectors.stream().map(selector -> new Route(selector, selector.resolve(roots))).toList();
  }

  /** A queue for each user, taking turns, so that one user's backlog holds up nobody else. */
  public static GroupConfig defaults() {
    GroupRules perUser = GroupRules.open("${USER}", DEFAULT_CONCURRENCY, List.of());
    return new GroupConfig(
        List.of(GroupRules.open("global", DEFAULT_CONCURRENCY, List.of(perUser))),
        List.of(Selector.everyone("global.${USER}")));
  }

  /** Reads Presto's JSON format, or throws an {@link IllegalArgumentException} naming the fault. */
  public static GroupConfig parse(byte[] json) {
    FileSpec file = read(json);
    Duration period =
        file.cpuQuotaPeriod() == null ? null : Units.parseDuration(file.cpuQuotaPeriod());
    return new GroupConfig(
        GroupRules.required(file.rootGroups(), "rootGroups").stream()
            .map(spec -> GroupRules.of(spec, period, GroupRules.Policy.FAIR, QueryLimits.NONE))
            .toList(),
        GroupRules.required(file.selectors(), "selectors"));
  }

  private static FileSpec read(byte[] json) {
    try {
      return GroupRules.required(Json.MAPPER.readValue(json, FileSpec.class), "rootGroups");
    } catch (UnrecognizedPropertyException e) {
      throw new IllegalArgumentException("unknown field " + e.getPropertyName(), e);
    } catch (JsonProcessingException e) {
      JsonLocation at = e.getLocation();
      throw new IllegalArgumentException(
          (at == null ? "" : "line " + at.getLineNr() + ": ")
              + e.getOriginalMessage().lines().findFirst().orElse(""),
          e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
