package dev.stretto.dispatch.admission;

import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What selectors can see of a query.
 *
 * @param principal the user whose password was checked
 * @param estimates the client's own, by Presto's names such as {@code EXECUTION_TIME}
 */
public record Applicant(
    String user,
    @Nullable String principal,
    @Nullable String source,
    @Nullable String clientInfo,
    @Nullable String schema,
    Set<String> clientTags,
    Map<String, String> estimates,
    String sql,
    Map<String, String> preparedStatements) {

  private static final Pattern FIRST_WORD =
      Pattern.compile("(?:[\\s(]++|--[^\\n]*+|/\\*.*?\\*/)*+(\\w*)", Pattern.DOTALL);

  enum QueryType {
    SELECT,
    EXPLAIN,
    DESCRIBE,
    INSERT,
    UPDATE,
    DELETE,
    ANALYZE,
    CONTROL,
    DATA_DEFINITION
  }

  private static final Pattern EXECUTED = Pattern.compile("(?i)\\s++(?:immediate\\s*+'|\"?(\\w+))");

  private static final Pattern CREATE_TABLE_AS =
      Pattern.compile("(?is)\\s+table\\b.*?\\bas[\\s(]++(select|with|values|table)\\b");

  /** Judged by the statement's first words, since admission comes before parsing. */
  QueryType queryType() {
    Matcher first = FIRST_WORD.matcher(sql);
    if (!first.lookingAt() || !first.group(1).equalsIgnoreCase("execute")) {
      return typeOf(sql);
    }
    Matcher target = EXECUTED.matcher(sql).region(first.end(), sql.length());
    if (!target.lookingAt()) {
      return QueryType.DATA_DEFINITION;
    }
    return typeOf(
        target.group(1) == null
            ? sql.substring(target.end())
            : preparedStatements.getOrDefault(target.group(1), ""));
  }

  private static QueryType typeOf(String sql) {
    Matcher first = FIRST_WORD.matcher(sql);
    String word = first.lookingAt() ? first.group(1).toLowerCase(Locale.ROOT) : "";
    return switch (word) {
      case "select", "with", "values", "table" -> QueryType.SELECT;
      case "explain" -> QueryType.EXPLAIN;
      case "show", "describe", "desc" -> QueryType.DESCRIBE;
      case "insert" -> QueryType.INSERT;
      case "update" -> QueryType.UPDATE;
      case "delete" -> QueryType.DELETE;
      case "analyze" -> QueryType.ANALYZE;
      case "set", "reset", "use", "prepare", "deallocate", "start", "commit", "rollback" ->
          QueryType.CONTROL;
      case "create" ->
          CREATE_TABLE_AS.matcher(sql).region(first.end(), sql.length()).lookingAt()
              ? QueryType.INSERT
              : QueryType.DATA_DEFINITION;
      default -> QueryType.DATA_DEFINITION;
    };
  }
}
