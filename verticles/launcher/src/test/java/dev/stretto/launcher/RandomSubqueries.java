package dev.stretto.launcher;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes queries with nested, correlated subqueries over small tables of integers and NULLs. */
public final class RandomSubqueries {
  private final Random random;
  private int aliases;

  public RandomSubqueries(long seed) {
    this.random = new Random(seed);
  }

  public String query() {
    String tables =
        Stream.of("t0", "t1", "t2")
            .map(name -> name + "(a, b) AS (" + rows() + ")")
            .collect(Collectors.joining(", "));
    List<String> outer = List.of("o");
    return "WITH "
        + tables
        + " "
        + oneOf(
            () -> "SELECT o.a, o.b FROM t0 o WHERE " + test(outer, 2),
            () -> "SELECT o.a, o.b, CAST(" + test(outer, 2) + " AS integer) FROM t0 o",
            () -> "SELECT o.a, o.b, " + scalar(outer, 2) + " FROM t0 o",
            () -> "SELECT * FROM t0 o CROSS JOIN LATERAL (" + pairs(outer, 2) + ") l",
            () -> "SELECT * FROM t0 o LEFT JOIN LATERAL (" + pairs(outer, 2) + ") l ON true");
  }

  private String rows() {
    Supplier<String> cell =
        () -> random.nextInt(5) == 0 ? "CAST(NULL AS integer)" : "" + random.nextInt(4);
    return Stream.generate(() -> "(" + cell.get() + ", " + cell.get() + ")")
        .limit(2 + random.nextInt(5))
        .collect(Collectors.joining(", ", "VALUES ", ""));
  }

  /** A query with the columns a and b. */
  private String pairs(List<String> outer, int depth) {
    String own = "r" + aliases++;
    List<String> all = with(outer, own);
    Supplier<String> from =
        () -> " FROM " + source(outer, depth) + " " + own + " WHERE " + where(own, outer, depth);
    String both = "SELECT %s.a, %s.b".formatted(own, own);
    return oneOf(
        () -> both + from.get(),
        () -> "SELECT %s.a + %s a, %s.b".formatted(own, column(all), own) + from.get(),
        () ->
            "SELECT %s(%s.a) a, count(%s.b) b".formatted(pick("min", "max", "sum"), own, own)
                + from.get(),
        () -> "SELECT %s.b a, count(*) b%s GROUP BY %s.b".formatted(own, from.get(), own),
        () -> "SELECT count(*) a, max(%s.b) b%s HAVING count(*) <> 1".formatted(own, from.get()),
        () ->
            both
                + from.get()
                + " ORDER BY 1 DESC NULLS LAST, 2 NULLS FIRST "
                + pick("LIMIT 1", "OFFSET 1 LIMIT 2"),
        () ->
            "SELECT %s.a, rank() OVER (ORDER BY %s.b NULLS LAST) b".formatted(own, own)
                + from.get(),
        () ->
            both
                + from.get()
                + " "
                + pick("UNION", "UNION ALL", "INTERSECT", "EXCEPT", "EXCEPT ALL")
                + " ("
                + pairs(outer, 0)
                + ")",
        () ->
            "SELECT x.a, y.b FROM (%s) x %s JOIN (%s) y ON x.a = y.a"
                .formatted(pairs(outer, 0), pick("INNER", "LEFT"), pairs(outer, 0)));
  }

  private String source(List<String> outer, int depth) {
    return depth > 0 && random.nextInt(4) == 0
        ? "(" + pairs(outer, depth - 1) + ")"
        : "t" + random.nextInt(3);
  }

  private String where(String own, List<String> outer, int depth) {
    Supplier<String> tie =
        () -> column(List.of(own)) + pick(" = ", " = ", " < ", " <> ") + column(outer);
    return oneOf(
        tie,
        tie,
        () -> column(List.of(own)) + " > " + random.nextInt(4),
        () -> tie.get() + pick(" AND ", " OR ") + test(with(outer, own), depth - 1));
  }

  private String test(List<String> outer, int depth) {
    if (depth <= 0) {
      return oneOf(() -> column(outer) + " IS NULL", () -> column(outer) + " <= " + column(outer));
    }
    Supplier<String> values = () -> "(SELECT s.a FROM (" + pairs(outer, depth) + ") s)";
    return oneOf(
        () -> pick("", "NOT ") + "EXISTS (" + pairs(outer, depth) + ")",
        () -> column(outer) + pick(" IN ", " NOT IN ") + values.get(),
        () ->
            column(outer)
                + pick(" < ", " >= ", " = ", " <> ")
                + pick("ANY ", "ALL ")
                + values.get(),
        () -> column(outer) + " <= " + scalar(outer, depth));
  }

  private String scalar(List<String> outer, int depth) {
    return "(SELECT "
        + pick("count(*)", "max(s.a)", "sum(s.b)", "coalesce(min(s.a), 7)")
        + " FROM ("
        + pairs(outer, depth)
        + ") s)";
  }

  private String column(List<String> relations) {
    return relations.get(random.nextInt(relations.size())) + pick(".a", ".b");
  }

  private static List<String> with(List<String> outer, String own) {
    List<String> all = new ArrayList<>(outer);
    all.add(own);
    return all;
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  @SafeVarargs
  private String oneOf(Supplier<String>... choices) {
    return choices[random.nextInt(choices.length)].get();
  }
}
