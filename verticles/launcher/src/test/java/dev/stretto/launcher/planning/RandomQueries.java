package dev.stretto.launcher.planning;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Writes queries whose answers are fully determined, in the SQL that Presto and DuckDB have in
 * common. Every relation has the columns of {@link SampleTables}, so relations nest freely.
 */
final class RandomQueries {
  private final Random random;
  private final List<String> named = new ArrayList<>();
  private int aliases;

  private RandomQueries(long seed) {
    // Neighbouring seeds give alike first draws.
    random = new Random(new java.util.SplittableRandom(seed).nextLong());
  }

  static String query(long seed) {
    RandomQueries queries = new RandomQueries(seed);
    String with = "";
    if (queries.oneIn(3)) {
      with = "WITH w AS " + queries.derived(1) + " ";
      queries.named.addAll(List.of("w", "w", "w", "w"));
    }
    String rows = queries.derived(3);
    return with
        + queries.pick(
            "SELECT * FROM " + rows + " t",
            "SELECT count(*), count(k), sum(id), sum(k * v), min(s) FROM " + rows + " t",
            "SELECT s, count(*), sum(v), count(DISTINCT k) FROM " + rows + " t GROUP BY s",
            "SELECT count(*) FROM " + rows + " t");
  }

  private String relation(int depth) {
    if (depth > 0 && !oneIn(3)) {
      return derived(depth);
    }
    List<String> tables =
        new ArrayList<>(List.of("large", "large", "medium", "medium", "medium", "small", "small"));
    tables.addAll(named);
    return oneIn(25) ? "nothing_here" : tables.get(random.nextInt(tables.size()));
  }

  private String derived(int depth) {
    String x = alias();
    String from = relation(depth - 1) + " " + x;
    String select =
        switch (random.nextInt(12)) {
          case 0 -> "SELECT * FROM " + from + " WHERE " + test(x);
          case 1, 2, 3, 4 -> join(from, x, depth);
          case 5, 6 -> "SELECT * FROM " + from + " WHERE " + subquery(x, depth);
          case 7, 8 -> aggregate(from);
          case 9 ->
              "SELECT * FROM (SELECT id, k, "
                  + window()
                  + " AS v, s FROM "
                  + from
                  + ") "
                  + alias()
                  + pick("", " WHERE v <= 3");
          case 10 ->
              "SELECT * FROM "
                  + from
                  + pick(" UNION ALL ", " UNION ALL ", " UNION ", " EXCEPT ", " INTERSECT ")
                  + "SELECT * FROM "
                  + relation(depth - 1)
                  + " "
                  + alias();
          default ->
              "SELECT * FROM "
                  + from
                  + " ORDER BY "
                  + pick("v DESC", "k NULLS FIRST", "s")
                  + ", id, k, v, s LIMIT "
                  + random.nextInt(300);
        };
    return "(" + select + ")";
  }

  private String join(String from, String first, int depth) {
    List<String> joined = new ArrayList<>(List.of(first));
    StringBuilder text = new StringBuilder(from);
    do {
      String next = alias();
      String condition = match(any(joined), next);
      text.append(
              pick(
                  " JOIN ",
                  " JOIN ",
                  " JOIN ",
                  " LEFT JOIN ",
                  " LEFT JOIN ",
                  " RIGHT JOIN ",
                  " FULL JOIN "))
          .append(relation(depth - 1))
          .append(' ')
          .append(next)
          .append(" ON ")
          .append(condition);
      joined.add(next);
    } while (joined.size() < 4 && oneIn(3));
    String where =
        pick(
            "",
            "",
            " WHERE " + test(any(joined)),
            " WHERE " + any(joined) + ".k IS NULL",
            " WHERE (%s AND %s) OR (%s AND %s)"
                .formatted(test(first), test(any(joined)), test(first), test(any(joined))));
    return "SELECT %s.id, %s.k, %s AS v, %s.s FROM %s%s"
        .formatted(
            any(joined),
            any(joined),
            pick(any(joined) + ".v", any(joined) + ".v", "coalesce(" + any(joined) + ".v, 3)"),
            any(joined),
            text,
            where);
  }

  private String match(String x, String y) {
    String keys =
        pick(
            "X.id = Y.id",
            "X.id = Y.id",
            "X.k = Y.id",
            "X.id = Y.k",
            "X.k = Y.k AND X.s = Y.s",
            "X.id + 1 = Y.id",
            "X.id = Y.id AND X.k IS NOT DISTINCT FROM Y.k",
            "X.k = Y.id AND X.k = Y.k");
    return keys.replace("X", x).replace("Y", y)
        + pick("", "", "", " AND " + test(x), " AND " + test(y), " AND " + x + ".v <> " + y + ".v");
  }

  private String subquery(String x, int depth) {
    String y = alias();
    String from = " FROM " + relation(depth - 1) + " " + y + " WHERE ";
    String not = pick("", "NOT ");
    return pick(
        not + "EXISTS (SELECT 1" + from + match(x, y) + ")",
        x + pick(".k ", ".id ") + not + "IN (SELECT " + pick("k", "id") + from + test(y) + ")",
        x
            + ".v >= (SELECT "
            + pick("min(v)", "count(*)", "max(v) - 5")
            + from
            + y
            + ".k = "
            + x
            + pick(".k)", ".id)"),
        x + ".k < (SELECT max(k)" + from + test(y) + ")");
  }

  private String aggregate(String from) {
    String value =
        pick(
            "count(*)",
            "count(v)",
            "CAST(sum(v) AS bigint)",
            "max(v)",
            "count(DISTINCT v)",
            "count(DISTINCT v) + count(DISTINCT s)",
            "count(*) FILTER (WHERE v > 9)");
    return pick(
            "SELECT min(id) AS id, k, %s AS v, max(s) AS s FROM %s GROUP BY k",
            "SELECT id, max(k) AS k, %s AS v, min(s) AS s FROM %s GROUP BY id",
            "SELECT k AS id, k, %s AS v, s FROM %s GROUP BY k, s HAVING count(*) > 1",
            "SELECT min(id) AS id, k, %s AS v, s FROM %s GROUP BY ROLLUP (s, k)",
            "SELECT id, k, %s AS v, max(s) AS s FROM %s GROUP BY GROUPING SETS ((id), (k), ())",
            "SELECT min(id) AS id, max(k) AS k, %s AS v, min(s) AS s FROM %s")
        .formatted(value, from);
  }

  private String window() {
    String partition = pick("PARTITION BY k", "PARTITION BY id", "PARTITION BY s", "");
    return pick(
            "rank() OVER (%s ORDER BY v)",
            "count(v) OVER (%s)",
            "max(v) OVER (%s ORDER BY id)",
            "dense_rank() OVER (%s ORDER BY k DESC NULLS FIRST)",
            "count(*) OVER (%s ORDER BY id RANGE BETWEEN 3 PRECEDING AND 1 FOLLOWING)",
            "min(v) OVER (%s ORDER BY id DESC GROUPS BETWEEN 1 FOLLOWING AND 2 FOLLOWING)")
        .formatted(partition);
  }

  private String test(String x) {
    int n = random.nextInt(20);
    return pick(
            "X.v < " + n,
            "X.v = " + n,
            "X.id < " + n * n * 5,
            "X.id BETWEEN " + n * 9 + " AND " + n * 99,
            "X.k IN (1, 2, " + n + ")",
            "X.k > " + n * 40,
            "X.s = 's" + n % 6 + "'",
            "X.s IS NOT NULL",
            "(X.k IS NULL OR X.v > " + n + ")",
            "coalesce(X.v, 0) < " + n,
            "X.id % 7 = " + n % 8,
            "NOT (X.v >= " + n + ".5)")
        .replace("X", x);
  }

  private String alias() {
    return "t" + aliases++;
  }

  private String any(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private String pick(String... choices) {
    return any(List.of(choices));
  }

  private boolean oneIn(int chances) {
    return random.nextInt(chances) == 0;
  }
}
