package dev.stretto.dispatch.admission;

import dev.stretto.model.session.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One selector of the resource groups file: conditions, all of which must hold, and a group. */
record Selector(
    @Nullable Pattern user,
    @Nullable Pattern principal,
    @Nullable Pattern source,
    @Nullable Pattern clientInfo,
    @Nullable String schema,
    @Nullable Set<String> clientTags,
    Applicant.@Nullable QueryType queryType,
    @Nullable Estimates selectorResourceEstimate,
    @Nullable String group) {

  private static final Pattern VARIABLE = Pattern.compile("\\$\\{([a-zA-Z][a-zA-Z0-9]*)}");
  private static final Set<String> BUILT_IN = Set.of("USER", "SOURCE", "SCHEMA");

  record Estimates(
      @Nullable Range executionTime, @Nullable Range cpuTime, @Nullable Range peakMemory) {
    boolean match(Map<String, String> given) {
      ToLongFunction<String> nanos = text -> Units.parseDuration(text).toNanos();
      return (executionTime == null || executionTime.holds(given.get("EXECUTION_TIME"), nanos))
          & (cpuTime == null || cpuTime.holds(given.get("CPU_TIME"), nanos))
          & (peakMemory == null || peakMemory.holds(given.get("PEAK_MEMORY"), Units::parseBytes));
    }
  }

  /** From the minimum up to, but without, the maximum. */
  record Range(@Nullable String min, @Nullable String max) {
    boolean holds(@Nullable String text, ToLongFunction<String> parser) {
      long least = min == null ? 0 : parser.applyAsLong(min);
      long bound = max == null ? Long.MAX_VALUE : parser.applyAsLong(max);
      return text != null && parser.applyAsLong(text) >= least && parser.applyAsLong(text) < bound;
    }
  }

  static Selector everyone(String group) {
    return new Selector(null, null, null, null, null, null, null, null, group);
  }

  /** The groups from the root down to the selected leaf. Fails if the selector is unusable. */
  List<GroupRules> resolve(List<GroupRules> roots) {
    String path = GroupRules.required(group, "a selector's group");
    VARIABLE
        .matcher(path)
        .results()
        .map(found -> found.group(1))
        .forEach(
            name ->
                GroupRules.require(
                    BUILT_IN.contains(name) || captures(user, name) || captures(source, name),
                    "the selector for " + path + " does not define ${" + name + "}"));
    if (selectorResourceEstimate != null) {
      // Reads every bound, so that a bad one is found now and not by a query.
      selectorResourceEstimate.match(Map.of());
    }
    List<GroupRules> chain = new ArrayList<>();
    List<GroupRules> level = roots;
    for (String name : path.split("\\.", -1)) {
      GroupRules found =
          level.stream()
              .filter(rules -> rules.name().equals(name))
              .findFirst()
              .orElseThrow(
                  () -> new IllegalArgumentException("a selector names the unknown group " + path));
      chain.add(found);
      level = found.children();
    }
    GroupRules.require(level.isEmpty(), "a selector names " + path + ", which has subgroups");
    return chain;
  }

  boolean matches(Applicant query) {
    return matches(user, query.user())
        && matches(principal, query.principal())
        && matches(source, query.source())
        && matches(clientInfo, query.clientInfo())
        && (schema == null || schema.equalsIgnoreCase(query.schema()))
        && (clientTags == null || query.clientTags().containsAll(clientTags))
        && (queryType == null || queryType == query.queryType())
        && (selectorResourceEstimate == null || selectorResourceEstimate.match(query.estimates()));
  }

  /** A group's name for a query that matches. */
  String expand(String template, Applicant query) {
    return !template.contains("${")
        ? template
        : VARIABLE
            .matcher(template)
            .replaceAll(found -> Matcher.quoteReplacement(orEmpty(valueOf(found.group(1), query))));
  }

  private @Nullable String valueOf(String variable, Applicant query) {
    if (user != null && captures(user, variable)) {
      return captured(user, query.user(), variable);
    }
    if (source != null && captures(source, variable)) {
      return captured(source, orEmpty(query.source()), variable);
    }
    return switch (variable) {
      case "USER" -> query.user();
      case "SOURCE" -> query.source();
      default -> query.schema();
    };
  }

  private static boolean captures(@Nullable Pattern pattern, String variable) {
    return pattern != null && pattern.pattern().contains("(?<" + variable + ">");
  }

  private static @Nullable String captured(Pattern pattern, String text, String variable) {
    Matcher matcher = pattern.matcher(text);
    return matcher.matches() ? matcher.group(variable) : null;
  }

  private static boolean matches(@Nullable Pattern pattern, @Nullable String text) {
    return pattern == null || pattern.matcher(orEmpty(text)).matches();
  }

  private static String orEmpty(@Nullable String text) {
    return text == null ? "" : text;
  }
}
