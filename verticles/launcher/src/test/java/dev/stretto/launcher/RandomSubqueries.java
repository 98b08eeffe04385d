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
    String tables = tables();
    List<String> outer = List.of("o");
    return tables
        + oneOf(
            () -> "SELECT o.a, o.b FROM t0 o WHERE " + test(outer, 2),
            () -> "SELECT o.a, o.b, CAST(" + test(outer, 2) + " AS integer) FROM t0 o",
            () -> "SELECT o.a, o.b, " + scalar(outer, 2) + " FROM t0 o",
            () -> "SELECT * FROM t0 o CROSS JOIN LATERAL (" + pairs(outer, 2) + ") l",
            () -> "SELECT * FROM t0 o LEFT JOIN LATERAL (" + pairs(outer, 2) + ") l ON true");
  }

  /** Presto lets a subquery read only the query just above it, and only in a plain WHERE clause. */
  public String queryThatPrestoRuns() {
    String from = " FROM " + uncorrelated() + " o";
    return tables()
        + oneOf(
            () -> "SELECT o.a, o.b" + from + " WHERE " + plainTest(),
            () ->
                "SELECT o.a, o.b"
                    + from
                    + " WHERE "
                    + plainTest()
                    + pick(" AND ", " OR ")
                    + plainTest(),
            () -> "SELECT o.a, o.b, CAST(" + plainTest() + " AS integer)" + from,
            () -> "SELECT o.a, o.b, " + plainScalar() + from,
            () -> "SELECT o.b, count(*)" + from + " WHERE " + plainTest() + " GROUP BY o.b",
            () -> "SELECT *" + from + " CROSS JOIN LATERAL " + plainScalar() + " l(c)");
  }

  private String plainTest() {
    String operand = column(List.of("o"));
    Supplier<String> values = () -> "(SELECT s.a FROM " + uncorrelated() + " s)";
    return oneOf(
        () -> pick("", "NOT ") + "EXISTS (SELECT 1" + tied() + ")",
        () -> operand + pick(" IN ", " NOT IN ") + "(SELECT s.a" + tied() + ")",
        () -> operand + pick(" IN ", " NOT IN ") + values.get(),
        () -> operand + pick(" < ", " >= ", " = ", " <> ") + pick("ANY ", "ALL ") + values.get(),
        () -> operand + " <= " + plainScalar());
  }

  private String plainScalar() {
    return "(SELECT " + aggregate() + tied() + ")";
  }

  private String tied() {
    return " FROM "
        + uncorrelated()
        + " s WHERE "
        + tie("s", List.of("o"))
        + oneOf(
            () -> "",
            () -> " AND s.b IS NOT NULL",
            () -> pick(" AND ", " OR ") + tie("s", List.of("o")));
  }

  private String uncorrelated() {
    Supplier<String> table = () -> "t" + random.nextInt(3);
    return oneOf(
        table,
        table,
        () -> "(SELECT * FROM " + table.get() + " WHERE a > " + random.nextInt(4) + ")",
        () -> "(SELECT b a, count(a) b FROM " + table.get() + " GROUP BY b)",
        () -> "(SELECT a, rank() OVER (ORDER BY b) b FROM " + table.get() + ")",
        () ->
            "(SELECT * FROM "
                + table.get()
                + pick(" UNION ", " INTERSECT ", " EXCEPT ")
                + "SELECT * FROM t0)",
        () -> "(SELECT x.a, y.b FROM t1 x " + pick("LEFT", "FULL") + " JOIN t2 y ON x.a = y.a)");
  }

  private String tables() {
    return Stream.of("t0", "t1", "t2")
        .map(name -> name + "(a, b) AS (" + rows() + ")")
        .collect(Collectors.joining(", ", "WITH ", " "));
  }

  private String tie(String own, List<String> outer) {
    return column(List.of(own)) + pick(" = ", " = ", " < ", " <> ") + column(outer);
  }

  private String aggregate() {
    return pick("count(*)", "max(s.a)", "sum(s.b)", "coalesce(min(s.a), 7)");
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
    Supplier<String> tie = () -> tie(own, outer);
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
                + pick(" < ANY ", " >= ALL ", " < ALL ", " = ANY ", " <> ALL ")
                + values.get(),
        // On a NULL operand of these, Presto and DuckDB disagree.
        () -> "coalesce(" + column(outer) + ", 1)" + pick(" = ALL ", " <> ANY ") + values.get(),
        () -> column(outer) + " <= " + scalar(outer, depth));
  }

  private String scalar(List<String> outer, int depth) {
    return "(SELECT " + aggregate() + " FROM (" + pairs(outer, depth) + ") s)";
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
