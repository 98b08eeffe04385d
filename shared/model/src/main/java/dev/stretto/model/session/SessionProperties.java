package dev.stretto.model.session;

import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Every session property, under Presto's name where Presto has one. */
public final class SessionProperties {
  private static final Map<String, SessionProperty<?>> BY_NAME = new TreeMap<>();

  public enum ExecutionPolicy {
    ALL_AT_ONCE,
    PHASED,
    ADAPTIVE;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  public enum JoinDistribution {
    AUTOMATIC,
    BROADCAST,
    PARTITIONED
  }

  public enum Materialization {
    AUTOMATIC,
    NONE,
    ALL
  }

  public static final SessionProperty<ExecutionPolicy> EXECUTION_POLICY =
      add(
          SessionProperty.choice(
              "execution_policy",
              ExecutionPolicy.ADAPTIVE,
              "The order in which a section's stages are scheduled"));
  public static final SessionProperty<Integer> MAX_STAGE_COUNT_FOR_EAGER_SCHEDULING =
      add(
          SessionProperty.count(
              "max_stage_count_for_eager_scheduling",
              25,
              1,
              "The adaptive policy phases sections with more stages than this"));
  public static final SessionProperty<Integer> MAX_CONCURRENT_MATERIALIZATIONS =
      add(
          SessionProperty.count(
              "max_concurrent_materializations",
              8,
              1,
              "How many of a query's sections run at once"));

  public static final SessionProperty<JoinDistribution> JOIN_DISTRIBUTION_TYPE =
      add(
          SessionProperty.choice(
              "join_distribution_type",
              JoinDistribution.AUTOMATIC,
              "Whether joins broadcast their build side or partition both sides"));
  public static final SessionProperty<Long> JOIN_MAX_BROADCAST_TABLE_SIZE =
      add(
          SessionProperty.size(
              "join_max_broadcast_table_size",
              "100MB",
              "The largest build side that is broadcast automatically"));
  public static final SessionProperty<Integer> HASH_PARTITION_COUNT =
      add(
          SessionProperty.count(
              "hash_partition_count",
              0,
              0,
              "Tasks in a partitioned stage; 0 chooses from the data's size"));
  public static final SessionProperty<Materialization> EXCHANGE_MATERIALIZATION_STRATEGY =
      add(
          SessionProperty.choice(
              "exchange_materialization_strategy",
              Materialization.AUTOMATIC,
              "Which exchanges finish before their consumer starts"));
  public static final SessionProperty<Boolean> RUNTIME_OPTIMIZER_ENABLED =
      add(
          SessionProperty.flag(
              "runtime_optimizer_enabled",
              true,
              "Plan each section again from real sizes before it starts"));
  public static final SessionProperty<Boolean> ENABLE_DYNAMIC_FILTERING =
      add(
          SessionProperty.flag(
              "enable_dynamic_filtering",
              true,
              "Prune a join's probe side by the keys of its finished build side"));
  public static final SessionProperty<Boolean> GROUPED_EXECUTION =
      add(
          SessionProperty.flag(
              "grouped_execution",
              true,
              "Join and aggregate tables that are partitioned alike with no shuffle"));
  public static final SessionProperty<Long> SINGLE_TASK_MAX_SIZE =
      add(
          SessionProperty.size(
              "single_task_max_size", "16MB", "The input size under which a query stays one task"));

  public static final SessionProperty<Integer> QUERY_MAX_STAGE_COUNT =
      add(
          SessionProperty.count(
              "query_max_stage_count", 300, 1, "The most stages that a query may have"));
  public static final SessionProperty<Integer> QUERY_PRIORITY =
      add(
          SessionProperty.count(
              "query_priority", 1, 1, "Higher values leave a resource group's queue sooner"));
  public static final SessionProperty<Duration> QUERY_MAX_RUN_TIME =
      add(SessionProperty.duration("query_max_run_time", "100d", "The time limit from submission"));
  public static final SessionProperty<Duration> QUERY_MAX_QUEUED_TIME =
      add(SessionProperty.duration("query_max_queued_time", "100d", "The time limit in the queue"));
  public static final SessionProperty<Duration> QUERY_MAX_EXECUTION_TIME =
      add(
          SessionProperty.duration(
              "query_max_execution_time", "100d", "The time limit after the queue"));

  private SessionProperties() {}

  /** In order of name. */
  public static List<SessionProperty<?>> all() {
    return List.copyOf(BY_NAME.values());
  }

  public static SessionProperty<?> named(String name) {
    SessionProperty<?> property = BY_NAME.get(name);
    if (property == null) {
      throw new StrettoException(
          ErrorCode.INVALID_SESSION_PROPERTY, "Unknown session property " + name);
    }
    return property;
  }

  /** Fails with an error that names the first unknown property or bad value. */
  public static void validate(Map<String, String> properties) {
    properties.keySet().forEach(name -> named(name).valueIn(properties));
  }

  private static <T> SessionProperty<T> add(SessionProperty<T> property) {
    BY_NAME.put(property.name(), property);
    return property;
  }
}
