package dev.stretto.dispatch.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ResourceGroupsTest {
  private final List<String> started = new ArrayList<>();
  private final TreeMap<Long, Runnable> alarms = new TreeMap<>();
  private long now;
  private ResourceGroups.Cluster cluster = new ResourceGroups.Cluster(2, 1000);
  private ResourceGroups groups;

  private final ResourceGroups.Clock clock =
      new ResourceGroups.Clock() {
        @Override
        public long nowMillis() {
          return now;
        }

        @Override
        public void after(long millis, Runnable action) {
          alarms.put(now + millis, action);
        }
      };

  private static GroupConfig parse(String json) {
    return GroupConfig.parse(json.replace('\'', '"').getBytes(StandardCharsets.UTF_8));
  }

  private void configure(String json) {
    groups = new ResourceGroups(parse(json), clock, new Random(1), () -> cluster);
  }

  /** A root with the subgroups a and b, which take the users of those names. */
  private void configureTree(String root, String a, String b) {
    configure(
        """
        {'cpuQuotaPeriod': '10s',
         'rootGroups': [{'name': 'r', 'maxQueued': 1000, %s, 'subGroups': [
           {'name': 'a', 'maxQueued': 1000, 'hardConcurrencyLimit': 100 %s},
           {'name': 'b', 'maxQueued': 1000, 'hardConcurrencyLimit': 100 %s}]}],
         'selectors': [{'user': 'a', 'group': 'r.a'}, {'user': 'b', 'group': 'r.b'}]}"""
            .formatted(root, a, b));
  }

  private static Applicant from(String user) {
    return new Applicant(user, null, null, null, null, Set.of(), Map.of(), "SELECT 1", Map.of());
  }

  private String groupOf(String sql, Map<String, String> estimates) {
    Map<String, String> prepared = Map.of("p", "INSERT INTO t VALUES ?");
    return groups
        .enter(
            new Applicant("u", null, "jdbc#bi", null, null, Set.of(), estimates, sql, prepared), 1)
        .groupId();
  }

  private Ticket enter(String user, int priority) {
    Ticket ticket = groups.enter(from(user), priority);
    ticket.admitted().onSuccess(admitted -> started.add(user + priority));
    return ticket;
  }

  /** Queues the queries behind one, then lets each end as soon as it starts. */
  private List<String> orderOf(String queries) {
    Ticket blocker = groups.enter(from("a"), 1);
    for (String query : queries.split(" ")) {
      Ticket ticket = enter(query.substring(0, 1), Integer.parseInt(query.substring(1)));
      ticket.admitted().onSuccess(admitted -> groups.leave(ticket, 0));
    }
    groups.leave(blocker, 0);
    return started;
  }

  @Test
  void fairTakesTurnsAmongGroupsAndKeepsOrderWithinEach() {
    configureTree("'hardConcurrencyLimit': 1", "", "");

    assertThat(orderOf("a1 a2 a3 b9 b5")).containsExactly("a1", "b9", "a2", "b5", "a3");
  }

  @Test
  void queryPriorityOrdersAcrossGroups() {
    configureTree("'hardConcurrencyLimit': 1, 'schedulingPolicy': 'query_priority'", "", "");

    assertThat(orderOf("a1 a7 a3 b9 b5")).containsExactly("b9", "a7", "b5", "a3", "a1");
  }

  @Test
  void weightedDrawsInProportion() {
    configureTree(
        "'hardConcurrencyLimit': 1, 'schedulingPolicy': 'weighted'", ", 'schedulingWeight': 9", "");

    assertThat(orderOf("a1 b1 ".repeat(400)).subList(0, 400).stream().filter("a1"::equals).count())
        .isBetween(335L, 385L);
  }

  @Test
  void weightedFairSharesRunningQueriesByWeight() {
    configureTree(
        "'hardConcurrencyLimit': 8, 'schedulingPolicy': 'weighted_fair'",
        ", 'schedulingWeight': 3",
        "");
    List<Ticket> blockers = Stream.generate(() -> groups.enter(from("b"), 1)).limit(8).toList();
    IntStream.range(0, 40).forEach(i -> enter(i < 20 ? "b" : "a", 1));

    blockers.forEach(blocker -> groups.leave(blocker, 0));

    assertThat(started).filteredOn("a1"::equals).hasSize(6);
    assertThat(started).hasSize(8);
  }

  @Test
  void aGroupBelowItsSoftLimitGoesFirst() {
    configureTree(
        "'hardConcurrencyLimit': 1, 'schedulingPolicy': 'weighted'",
        ", 'schedulingWeight': 1000, 'softConcurrencyLimit': 0",
        "");

    assertThat(orderOf("a1 a1 b1 b1")).containsExactly("b1", "b1", "a1", "a1");
  }

  @Test
  void freedMemoryStartsTheNextQuery() {
    configureTree("'hardConcurrencyLimit': 9, 'softMemoryLimit': '50%'", "", "");
    Ticket heavy = enter("a", 1);
    groups.holdMemory(heavy, 501);
    enter("b", 1);
    assertThat(groups.status().get(0).limitedBy()).isEqualTo(GroupStatus.Limit.MEMORY);
    assertThat(started).containsExactly("a1");

    groups.holdMemory(heavy, 400);

    assertThat(started).containsExactly("a1", "b1");
  }

  @Test
  void moreWorkersStartTheQueriesThatWaitedForThem() {
    configureTree("'hardConcurrencyLimit': 9, 'workersPerQueryLimit': 3", "", "");
    IntStream.range(0, 5).forEach(i -> enter("a", 1));
    assertThat(started).hasSize(1);
    assertThat(groups.status().get(0).limitedBy()).isEqualTo(GroupStatus.Limit.WORKERS);

    cluster = new ResourceGroups.Cluster(6, 3000);
    groups.admit();

    assertThat(started).hasSize(3);
  }

  @Test
  void cpuUseLowersConcurrencyUntilTheQuotaIsEarnedBack() {
    configureTree("'hardConcurrencyLimit': 4, 'softCpuLimit': '2s', 'hardCpuLimit': '10s'", "", "");
    groups.leave(groups.enter(from("a"), 1), 11_000);
    IntStream.range(0, 5).forEach(i -> enter("a", 1));
    List<Long> startTimes = new ArrayList<>();

    while (!alarms.isEmpty()) {
      now = alarms.firstKey();
      alarms.pollFirstEntry().getValue().run();
      startTimes.add(now);
      assertThat(started).hasSameSizeAs(startTimes);
    }

    assertThat(startTimes).containsExactly(1001L, 5001L, 7001L, 9001L);
  }

  @Test
  void theFirstMatchingSelectorFillsInItsTemplate() {
    configure(
        """
        {'rootGroups': [
           {'name': 'tool-${tool}', 'maxQueued': 1, 'hardConcurrencyLimit': 1, 'jmxExport': true,
            'perQueryLimits': {'executionTimeLimit': '1m'},
            'subGroups': [{'name': '${USER}', 'maxQueued': 1, 'hardConcurrencyLimit': 1}]},
           {'name': 'etl', 'maxQueued': 9, 'maxRunning': 9, 'softMemoryLimit': '1GB'}],
         'selectors': [
           {'source': 'jdbc#(?<tool>.*)', 'clientTags': ['fast'], 'group': 'tool-${tool}.${USER}'},
           {'queryType': 'INSERT', 'group': 'etl'},
           {'selectorResourceEstimate': {'executionTime': {'min': '1h'}}, 'group': 'etl'}]}""");

    Ticket ticket =
        groups.enter(
            new Applicant(
                "$1.x",
                null,
                "jdbc#bi",
                null,
                null,
                Set.of("fast", "x"),
                Map.of(),
                "INSERT",
                Map.of()),
            1);
    assertThat(ticket.groupId()).isEqualTo("tool-bi.$1.x");
    assertThat(ticket.limits().executionTime()).hasMinutes(1);
    assertThat(
            List.of(
                groupOf("/* c */ -- d\n create table t as (select 1)", Map.of()),
                groupOf("SELECT 1", Map.of("EXECUTION_TIME", "2h")),
                groupOf("EXECUTE p USING 1", Map.of())))
        .containsOnly("etl");
    assertThatThrownBy(() -> enter("u", 1)).hasMessageContaining("did not match");

    groups.leave(ticket, 0);
    assertThat(groups.status()).extracting(GroupStatus::id).containsExactly("etl");
  }

  @Test
  void aFaultyFileIsExplained() {
    String group = "{'rootGroups': [{'name': 'g', 'maxQueued': 1%s}], 'selectors': [%s]}";
    String limit = ", 'hardConcurrencyLimit': 1";

    assertThatThrownBy(() -> parse(group.formatted("", "")))
        .hasMessage("group g: hardConcurrencyLimit is missing");
    assertThatThrownBy(() -> parse(group.formatted(limit + ", 'maxQueue': 1", "")))
        .hasMessage("unknown field maxQueue");
    assertThatThrownBy(() -> parse(group.formatted(limit + ", 'hardCpuLimit': '1s'", "")))
        .hasMessageContaining("cpuQuotaPeriod");
    assertThatThrownBy(() -> parse(group.formatted(limit, "{'group': 'h'}")))
        .hasMessageContaining("unknown group h");
    assertThatThrownBy(() -> parse(group.formatted(limit, "{'group': '${team}'}")))
        .hasMessageContaining("${team}");
    assertThatThrownBy(() -> parse("{\n'rootGroups': [")).hasMessageStartingWith("line 2");
  }

  @Test
  void byDefaultOneUsersBacklogDoesNotHoldUpAnother() {
    groups = new ResourceGroups(GroupConfig.defaults(), clock, new Random(1), () -> cluster);
    List<Ticket> backlog = Stream.generate(() -> groups.enter(from("a"), 1)).limit(10_000).toList();
    enter("b", 1);

    groups.leave(backlog.get(0), 0);
    groups.leave(backlog.get(1), 0);

    assertThat(started).containsExactly("b1");
  }

  @Property(tries = 40, seed = "1")
  void noLimitIsPassedAndNoRoomIsLeftUnused(@ForAll long seed, @ForAll GroupRules.Policy policy) {
    configure(
        """
        {'rootGroups': [{'name': 'r', 'maxQueued': 999, 'hardConcurrencyLimit': 5, 'schedulingPolicy': '%s',
           'subGroups': [{'name': '${USER}', 'maxQueued': 999, 'hardConcurrencyLimit': 2, 'softConcurrencyLimit': 1}]}],
         'selectors': [{'group': 'r.${USER}'}]}"""
            .formatted(policy));
    Random random = new Random(seed);
    List<Ticket> held = new ArrayList<>();
    for (int step = 0; step < 200; step++) {
      if (held.isEmpty() || random.nextInt(100) < 55) {
        held.add(enter("u" + random.nextInt(4), 1 + random.nextInt(3)));
      } else {
        groups.leave(held.remove(random.nextInt(held.size())), 0);
      }
      long room =
          held.stream()
              .collect(Collectors.groupingBy(Ticket::groupId, Collectors.counting()))
              .values()
              .stream()
              .mapToLong(count -> Math.min(2, count))
              .sum();
      assertThat(held.stream().filter(ticket -> ticket.admitted().isComplete()).count())
          .isEqualTo(Math.min(5, room));
    }
    held.forEach(ticket -> groups.leave(ticket, 0));
    assertThat(groups.status().get(0).subGroups()).isEmpty();
  }
}
