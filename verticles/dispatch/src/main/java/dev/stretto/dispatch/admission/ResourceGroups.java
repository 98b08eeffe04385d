package dev.stretto.dispatch.admission;

import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Decides when each query may run. Whatever frees capacity starts the next query in the same call;
 * only a CPU quota, which comes back with time, needs an alarm.
 */
public final class ResourceGroups {
  /** Time, as the groups need it. */
  public interface Clock {
    long nowMillis();

    void after(long millis, Runnable action);
  }

  /** The workers that can take tasks, and the memory of all. */
  public record Cluster(int workers, long memoryBytes) {}

  private final GroupConfig config;
  private final Clock clock;
  private final Random random;
  private final Supplier<Cluster> cluster;

  /** Stands above the root groups, so that they take turns like any siblings. */
  private final Group top;

  /** Groups that have used CPU quota which they have not earned back. */
  private final Set<Group> indebted = new LinkedHashSet<>();

  private long alarmAt = Long.MAX_VALUE;
  private boolean admitting;

  public ResourceGroups(GroupConfig config, Clock clock, Random random, Supplier<Cluster> cluster) {
    this.config = config;
    this.clock = clock;
    this.random = random;
    this.cluster = cluster;
    this.top = new Group(null, "", GroupRules.open("", Integer.MAX_VALUE, config.roots));
    addFixedChildren(top);
  }

  /** Admits or queues a query. Throws if no selector matches it or its group's queue is full. */
  public Ticket enter(Applicant query, int priority) {
    Group leaf = select(query);
    Group.Conditions now = now();
    boolean canRun = true;
    Group full = null;
    for (Group group = leaf; group != null; group = group.parent) {
      canRun &= group.limitedBy(now) == null;
      full = group.queued >= group.rules.maxQueued() ? group : full;
    }
    if (!canRun && full != null) {
      prune(leaf, now);
      throw new StrettoException(
          ErrorCode.QUERY_QUEUE_FULL,
          "Too many queued queries for \""
              + full.id
              + "\": its limit is "
              + full.rules.maxQueued());
    }
    Ticket ticket = new Ticket(leaf, priority);
    leaf.enqueue(ticket);
    admit();
    return ticket;
  }

  /** Gives up a ticket, queued or running, and charges its groups for the CPU that it used. */
  public void leave(Ticket ticket, long cpuMillis) {
    Group.Conditions now = now();
    if (ticket.state == Ticket.State.QUEUED) {
      ticket.group.dequeue(ticket, false);
    } else if (ticket.state == Ticket.State.RUNNING) {
      for (Group group = ticket.group; group != null; group = group.parent) {
        group.running--;
        group.memoryBytes -= ticket.memoryBytes;
        if (group.rules.cpu() != null && cpuMillis > 0) {
          group.chargeCpu(cpuMillis, now);
          indebted.add(group);
        }
      }
    }
    ticket.state = Ticket.State.RETURNED;
    prune(ticket.group, now);
    admit();
  }

  /** Records how much memory a running query holds now. */
  public void holdMemory(Ticket ticket, long bytes) {
    long growth = bytes - ticket.memoryBytes;
    if (ticket.state != Ticket.State.RUNNING || growth == 0) {
      return;
    }
    ticket.memoryBytes = bytes;
    for (Group group = ticket.group; group != null; group = group.parent) {
      group.memoryBytes += growth;
    }
    if (growth < 0) {
      admit();
    }
  }

  /** Starts every queued query that has room. */
  public void admit() {
    if (admitting) {
      // A query that ends as it starts comes back here; the loop below will see its room.
      return;
    }
    admitting = true;
    try {
      for (Ticket next = top.next(now(), random); next != null; next = top.next(now(), random)) {
        start(next);
      }
    } finally {
      admitting = false;
    }
    watchCpuQuotas();
  }

  public List<GroupStatus> status() {
    return top.status(now()).subGroups();
  }

  private void start(Ticket ticket) {
    ticket.group.dequeue(ticket, true);
    for (Group group = ticket.group; group != null; group = group.parent) {
      group.running++;
    }
    ticket.state = Ticket.State.RUNNING;
    ticket.admission.complete();
  }

  private void watchCpuQuotas() {
    if (indebted.isEmpty()) {
      return;
    }
    Group.Conditions now = now();
    long soonest = Long.MAX_VALUE;
    for (Group group : List.copyOf(indebted)) {
      long wait = group.millisUntilCpuAllows(now);
      if (group.cpuUsage(now) == 0) {
        indebted.remove(group);
        prune(group, now);
      } else if (group.queued > 0 && wait > 0) {
        soonest = Math.min(soonest, now.nowMillis() + wait);
      }
    }
    if (soonest < alarmAt) {
      long at = soonest;
      alarmAt = at;
      clock.after(
          at - now.nowMillis(),
          () -> {
            alarmAt = alarmAt == at ? Long.MAX_VALUE : alarmAt;
            admit();
          });
    }
  }

  private Group select(Applicant query) {
    for (GroupConfig.Route route : config.routes) {
      if (route.selector().matches(query)) {
        Group group = top;
        for (GroupRules rules : route.chain()) {
          group = childOf(group, route.selector().expand(rules.name(), query), rules);
        }
        if (!group.rules.children().isEmpty()) {
          throw new StrettoException(
              ErrorCode.QUERY_REJECTED,
              "Resource group " + group.id + " has subgroups and takes no queries");
        }
        return group;
      }
    }
    throw new StrettoException(
        ErrorCode.QUERY_REJECTED, "Query did not match any resource group selector");
  }

  private Group childOf(Group parent, String name, GroupRules rules) {
    // A template never lands in a fixed sibling, whatever a user calls themselves.
    return parent.children.computeIfAbsent(
        key(rules, name), absent -> new Group(parent, name, rules));
  }

  private void addFixedChildren(Group parent) {
    for (GroupRules rules : parent.rules.children()) {
      if (!rules.name().contains("${")) {
        addFixedChildren(childOf(parent, rules.name(), rules));
      }
    }
  }

  /** Forgets idle groups that came from templates, so that passing users leave nothing behind. */
  private void prune(Group leaf, Group.Conditions now) {
    for (Group group = leaf; group.parent != null; group = group.parent) {
      if (group.running + group.queued == 0
          && group.children.isEmpty()
          && group.cpuUsage(now) == 0
          && isFromTemplate(group)) {
        group.parent.children.remove(key(group.rules, group.name), group);
      }
    }
  }

  private static boolean isFromTemplate(Group group) {
    return group.rules.name().contains("${")
        || (group.parent != null && isFromTemplate(group.parent));
  }

  private static String key(GroupRules rules, String name) {
    return rules.name() + "." + name;
  }

  private Group.Conditions now() {
    return new Group.Conditions(clock.nowMillis(), cluster.get());
  }
}
