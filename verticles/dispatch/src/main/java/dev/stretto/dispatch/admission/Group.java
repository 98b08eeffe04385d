package dev.stretto.dispatch.admission;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** A live resource group: what it holds, whether it has room, and whose turn is next. */
final class Group {
  /** What limits are measured against. */
  record Conditions(long nowMillis, ResourceGroups.Cluster cluster) {}

  /** Makes a group that is below its soft concurrency limit all but sure to be drawn first. */
  private static final double BELOW_SOFT_LIMIT_BOOST = 1e9;

  final String id;
  final String name;
  final GroupRules rules;
  final @Nullable Group parent;
  final Map<String, Group> children = new LinkedHashMap<>();

  /** The children with queued queries, the one that has waited longest first. */
  final Set<Group> waiting = new LinkedHashSet<>();

  /** A leaf's queue by priority, each part in order of arrival. */
  private final TreeMap<Integer, Set<Ticket>> queue = new TreeMap<>();

  int running;
  int queued;
  long memoryBytes;
  private double cpuMillis;
  private long cpuChargedAt;

  Group(@Nullable Group parent, String name, GroupRules rules) {
    this.id = parent == null || parent.parent == null ? name : parent.id + "." + name;
    this.name = name;
    this.rules = rules;
    this.parent = parent;
  }

  void enqueue(Ticket ticket) {
    queue.computeIfAbsent(rank(ticket), rank -> new LinkedHashSet<>()).add(ticket);
    for (Group group = this; group != null; group = group.parent) {
      group.queued++;
      if (group.parent != null) {
        group.parent.waiting.add(group);
      }
    }
  }

  /** With {@code turnTaken}, each group on the way up also goes behind its waiting siblings. */
  void dequeue(Ticket ticket, boolean turnTaken) {
    queue.computeIfPresent(
        rank(ticket),
        (rank, tickets) -> tickets.remove(ticket) && tickets.isEmpty() ? null : tickets);
    for (Group group = this; group != null; group = group.parent) {
      group.queued--;
      if (group.parent != null && (turnTaken || group.queued == 0)) {
        group.parent.waiting.remove(group);
        if (group.queued > 0) {
          group.parent.waiting.add(group);
        }
      }
    }
  }

  GroupStatus.@Nullable Limit limitedBy(Conditions now) {
    if (running >= rules.hardConcurrency()) {
      return GroupStatus.Limit.CONCURRENCY;
    }
    if ((long) running * rules.workersPerQuery() > now.cluster().workers()) {
      return GroupStatus.Limit.WORKERS;
    }
    if (memoryBytes > rules.memoryLimit().applyAsLong(now.cluster().memoryBytes())) {
      return GroupStatus.Limit.MEMORY;
    }
    return millisUntilCpuAllows(now) > 0 ? GroupStatus.Limit.CPU : null;
  }

  /** Between the soft and hard CPU limits, the allowed concurrency falls in a line down to one. */
  long millisUntilCpuAllows(Conditions now) {
    GroupRules.CpuQuota quota = rules.cpu();
    if (quota == null || running >= rules.hardConcurrency()) {
      return 0;
    }
    double spare = running == 0 ? 1 : 1 - (running + 1d) / rules.hardConcurrency();
    double excess = cpuUsage(now) - (quota.soft() + (quota.hard() - quota.soft()) * spare);
    return excess < 0 || cpuUsage(now) == 0 ? 0 : (long) (excess / quota.earnedPerMilli()) + 1;
  }

  double cpuUsage(Conditions now) {
    GroupRules.CpuQuota quota = rules.cpu();
    return quota == null
        ? 0
        : Math.max(0, cpuMillis - (now.nowMillis() - cpuChargedAt) * quota.earnedPerMilli());
  }

  void chargeCpu(long millis, Conditions now) {
    cpuMillis = cpuUsage(now) + millis;
    cpuChargedAt = now.nowMillis();
  }

  /** The query that this group would start now, if any can start. */
  @Nullable Ticket next(Conditions now, Random random) {
    if (queued == 0 || limitedBy(now) != null) {
      return null;
    }
    if (!queue.isEmpty()) {
      int rank =
          rules.policy() == GroupRules.Policy.WEIGHTED
              ? draw(
                      queue.entrySet(),
                      part -> (double) part.getKey() * part.getValue().size(),
                      random)
                  .getKey()
              : queue.lastKey();
      return Objects.requireNonNull(queue.get(rank)).iterator().next();
    }
    List<Offer> offers = new ArrayList<>();
    for (Group child : waiting) {
      Ticket ticket = child.next(now, random);
      if (ticket != null && rules.policy() == GroupRules.Policy.FAIR) {
        return ticket;
      } else if (ticket != null) {
        offers.add(new Offer(child, ticket));
      }
    }
    return offers.isEmpty() ? null : choose(offers, random).ticket();
  }

  private record Offer(Group child, Ticket ticket) {
    boolean atSoftLimit() {
      return child.running >= child.rules.softConcurrency();
    }

    double weight() {
      return child.rules.weight() * (atSoftLimit() ? 1 : BELOW_SOFT_LIMIT_BOOST);
    }

    double runningPerWeight() {
      return (double) child.running / child.rules.weight();
    }
  }

  private Offer choose(List<Offer> offers, Random random) {
    return switch (rules.policy()) {
      case FAIR -> offers.get(0);
      case WEIGHTED -> draw(offers, Offer::weight, random);
      case WEIGHTED_FAIR ->
          Collections.min(
              offers,
              Comparator.comparing(Offer::atSoftLimit)
                  .thenComparingDouble(Offer::runningPerWeight));
      case QUERY_PRIORITY ->
          Collections.max(offers, Comparator.comparingInt(offer -> offer.ticket().priority));
    };
  }

  private static <T> T draw(Collection<T> items, ToDoubleFunction<T> weight, Random random) {
    double point = random.nextDouble() * items.stream().mapToDouble(weight).sum();
    for (T item : items) {
      point -= weight.applyAsDouble(item);
      if (point < 0) {
        return item;
      }
    }
    return items.iterator().next();
  }

  private int rank(Ticket ticket) {
    return switch (rules.policy()) {
      case FAIR, WEIGHTED_FAIR -> 1;
      case WEIGHTED, QUERY_PRIORITY -> ticket.priority;
    };
  }

  GroupStatus status(Conditions now) {
    long memoryLimit = rules.memoryLimit().applyAsLong(now.cluster().memoryBytes());
    return new GroupStatus(
        id,
        rules.policy().name(),
        rules.weight(),
        running,
        queued,
        rules.softConcurrency(),
        rules.hardConcurrency(),
        rules.maxQueued() == Integer.MAX_VALUE ? null : rules.maxQueued(),
        memoryBytes,
        memoryLimit == Long.MAX_VALUE ? null : memoryLimit,
        Math.round(cpuUsage(now)),
        limitedBy(now),
        children.values().stream().map(child -> child.status(now)).toList());
  }
}
