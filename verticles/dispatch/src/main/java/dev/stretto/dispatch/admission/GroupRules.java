package dev.stretto.dispatch.admission;

import dev.stretto.model.session.Units;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The checked limits of a group, or of every group made from one template.
 *
 * @param memoryLimit bytes, given the cluster's
 */
record GroupRules(
    String name,
    int maxQueued,
    int hardConcurrency,
    int softConcurrency,
    int workersPerQuery,
    LongUnaryOperator memoryLimit,
    @Nullable CpuQuota cpu,
    Policy policy,
    int weight,
    QueryLimits perQuery,
    List<GroupRules> children) {

  private static final Logger LOG = LoggerFactory.getLogger(GroupRules.class);

  enum Policy {
    FAIR,
    WEIGHTED,
    WEIGHTED_FAIR,
    QUERY_PRIORITY
  }

  /** Milliseconds of CPU. The hard limit is earned back over each period. */
  record CpuQuota(long soft, long hard, long periodMillis) {
    double earnedPerMilli() {
      return (double) hard / periodMillis;
    }
  }

  static GroupRules of(
      GroupSpec spec, @Nullable Duration cpuPeriod, Policy parentPolicy, QueryLimits inherited) {
    String name = required(spec.name(), "name");
    try {
      require(!name.isEmpty() && !name.contains("."), "a name may not be empty or hold a dot");
      int maxQueued = required(spec.maxQueued(), "maxQueued");
      int hard = required(spec.hardConcurrencyLimit(), "hardConcurrencyLimit");
      int soft = Objects.requireNonNullElse(spec.softConcurrencyLimit(), hard);
      int weight = Objects.requireNonNullElse(spec.schedulingWeight(), 1);
      int workers = Objects.requireNonNullElse(spec.workersPerQueryLimit(), 0);
      require(
          maxQueued >= 0 && soft >= 0 && hard >= 0 && workers >= 0, "limits may not be negative");
      require(soft <= hard, "softConcurrencyLimit is above hardConcurrencyLimit");
      require(weight > 0, "schedulingWeight must be positive");
      Policy policy = parentPolicy == Policy.QUERY_PRIORITY ? parentPolicy : policy(spec);
      QueryLimits perQuery = inherited.overriddenBy(spec.perQueryLimits());
      if (spec.perQueryLimits() != null && spec.perQueryLimits().totalMemoryLimit() != null) {
        LOG.warn(
            "Resource group {}: totalMemoryLimit is not enforced, since queries share each worker's memory and spill past it",
            name);
      }
      return new GroupRules(
          name,
          maxQueued,
          hard,
          soft,
          workers,
          memoryLimit(spec.softMemoryLimit()),
          cpuQuota(spec, cpuPeriod),
          policy,
          weight,
          perQuery,
          Objects.requireNonNullElse(spec.subGroups(), List.<GroupSpec>of()).stream()
              .map(child -> of(child, cpuPeriod, policy, perQuery))
              .toList());
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("group " + name + ": " + e.getMessage(), e);
    }
  }

  /** A group with no limits of its own, which takes turns among its children. */
  static GroupRules open(String name, int concurrency, List<GroupRules> children) {
    return new GroupRules(
        name,
        Integer.MAX_VALUE,
        concurrency,
        concurrency,
        0,
        memoryLimit(null),
        null,
        Policy.FAIR,
        1,
        QueryLimits.NONE,
        children);
  }

  private static Policy policy(GroupSpec spec) {
    String text = Objects.requireNonNullElse(spec.schedulingPolicy(), "fair");
    return Arrays.stream(Policy.values())
        .filter(policy -> policy.name().equalsIgnoreCase(text))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "schedulingPolicy is '"
                        + text
                        + "', not fair, weighted, weighted_fair or query_priority"));
  }

  private static LongUnaryOperator memoryLimit(@Nullable String text) {
    if (text == null) {
      return cluster -> Long.MAX_VALUE;
    }
    if (text.matches("\\d{1,3}(\\.\\d+)?%")) {
      double share = Double.parseDouble(text.replace("%", "")) / 100;
      return cluster -> Math.round(cluster * share);
    }
    long bytes = Units.parseBytes(text);
    return cluster -> bytes;
  }

  private static @Nullable CpuQuota cpuQuota(GroupSpec spec, @Nullable Duration period) {
    if (spec.hardCpuLimit() == null && spec.softCpuLimit() == null) {
      return null;
    }
    long hard = Units.parseDuration(required(spec.hardCpuLimit(), "hardCpuLimit")).toMillis();
    long soft =
        spec.softCpuLimit() == null ? hard : Units.parseDuration(spec.softCpuLimit()).toMillis();
    long periodMillis = required(period, "cpuQuotaPeriod").toMillis();
    require(soft <= hard, "softCpuLimit is above hardCpuLimit");
    require(hard > 0 && periodMillis > 0, "hardCpuLimit and cpuQuotaPeriod must be at least 1ms");
    return new CpuQuota(soft, hard, periodMillis);
  }

  static <T> T required(@Nullable T value, String field) {
    if (value == null) {
      throw new IllegalArgumentException(field + " is missing");
    }
    return value;
  }

  static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(otherwise);
    }
  }
}
