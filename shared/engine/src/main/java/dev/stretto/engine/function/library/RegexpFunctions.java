package dev.stretto.engine.function.library;

import dev.stretto.engine.function.Invocation;
import dev.stretto.engine.function.library.eval.Regexps;
import dev.stretto.engine.type.SqlText;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Regular expressions: in DuckDB for a literal pattern that RE2 reads alike, else in Java. */
final class RegexpFunctions extends LibraryChapter {
  RegexpFunctions() {
    super("Regular expression");
    scalar("regexp_like(varchar, varchar) -> boolean", RegexpFunctions::like);
    scalar("regexp_extract(varchar(x), varchar) -> varchar(x)", RegexpFunctions::extract);
    scalar("regexp_extract(varchar(x), varchar, bigint) -> varchar(x)", RegexpFunctions::extract);
    scalar(
        "regexp_extract_all(varchar(x), varchar) -> array(varchar(x))",
        RegexpFunctions::extractAll);
    scalar(
        "regexp_extract_all(varchar(x), varchar, bigint) -> array(varchar(x))",
        RegexpFunctions::extractAll);
    scalar("regexp_split(varchar(x), varchar) -> array(varchar(x))", RegexpFunctions::split);
    scalar("regexp_replace(varchar(x), varchar) -> varchar(x)", RegexpFunctions::replace);
    scalar("regexp_replace(varchar, varchar, varchar) -> varchar", RegexpFunctions::replace)
        .returning(
            types ->
                boundedText(
                    length(types, 0)
                        + Math.max(
                                Math.floor(length(types, 0) * length(types, 2) / 2),
                                length(types, 2))
                            * (length(types, 0) + 1)));
    scalar(
        "regexp_replace(varchar, varchar, (array(varchar)) -> varchar) -> varchar",
        RegexpFunctions::replaceEach);
    helper(
        "java_regexp_like(varchar, varchar) -> boolean", a -> Regexps.like(a.text(0), a.text(1)));
    helper(
        "java_regexp_extract(varchar, varchar, bigint) -> varchar",
        a -> Regexps.extract(a.text(0), a.text(1), a.bigint(2)));
    helper(
        "java_regexp_extract_all(varchar, varchar, bigint) -> varchar",
        a -> Regexps.extractAll(a.text(0), a.text(1), a.bigint(2)));
    helper(
        "java_regexp_groups(varchar, varchar) -> varchar",
        a -> Regexps.allGroups(a.text(0), a.text(1)));
    helper(
        "java_regexp_split(varchar, varchar) -> varchar", a -> Regexps.split(a.text(0), a.text(1)));
    helper(
        "java_regexp_replace(varchar, varchar, varchar) -> varchar",
        a -> Regexps.replace(a.text(0), a.text(1), a.text(2)));
  }

  private static String like(Invocation call) {
    return either(
        call,
        pattern -> true,
        pattern -> "regexp_matches($0, " + pattern + ")",
        "java_regexp_like($0, $1)");
  }

  private static String extract(Invocation call) {
    String group = group(call);
    return either(
        call,
        pattern -> hasGroup(call, pattern),
        // DuckDB's regexp_extract does not tell an empty group from one that took no part.
        pattern ->
            group.equals("0")
                ? "nullif(regexp_extract($0, " + pattern + "), '')"
                : "regexp_extract_all($0, " + pattern + ", " + group + ")[1]",
        "java_regexp_extract($0, $1, " + group + ")");
  }

  private static String extractAll(Invocation call) {
    return either(
        call,
        pattern -> hasGroup(call, pattern),
        pattern -> "regexp_extract_all($0, " + pattern + ", " + group(call) + ")",
        strings("java_regexp_extract_all($0, $1, " + group(call) + ")"));
  }

  private static String group(Invocation call) {
    return call.size() == 2 ? "0" : call.literal(2).orElse("$2");
  }

  private static boolean hasGroup(Invocation call, Re2Pattern pattern) {
    return pattern.findsSameMatches()
        && IntStream.rangeClosed(0, pattern.groups())
            .mapToObj(Integer::toString)
            .anyMatch(group(call)::equals);
  }

  /** DuckDB's split would find a ^ again at the start of every piece. */
  private static String split(Invocation call) {
    return either(
        call,
        pattern -> pattern.findsSameMatches() && !pattern.text().replace("[^", "").contains("^"),
        pattern -> "regexp_split_to_array($0, " + pattern + ")",
        strings("java_regexp_split($0, $1)"));
  }

  private static String replace(Invocation call) {
    String replacement = call.size() == 2 ? "''" : "$2";
    Optional<String> text = call.size() == 2 ? Optional.of("") : call.literal(2);
    return either(
        call,
        pattern ->
            pattern.findsSameMatches() && text.filter(each -> isPlain(each, pattern)).isPresent(),
        pattern ->
            "regexp_replace($0, %s, %s, 'g')"
                .formatted(pattern, SqlText.string(text.orElseThrow().replace('$', '\\'))),
        "java_regexp_replace($0, $1, " + replacement + ")");
  }

  /** Whether a replacement holds only text and one-digit numbers of groups that exist. */
  private static boolean isPlain(String replacement, Re2Pattern pattern) {
    return pattern.groups() < 10
        && replacement.matches("(?:[^\\\\$]|\\$[0-" + pattern.groups() + "])*+");
  }

  private static String replaceEach(Invocation call) {
    ListSql lists = new ListSql(call);
    return lists.let(
        strings("java_regexp_split($0, $1)"),
        gaps ->
            lists.let(
                strings("java_regexp_groups($0, $1)"),
                groups -> {
                  String width = "(len(%s) // (len(%s) - 1))".formatted(groups, gaps);
                  String pieces =
                      lists.transform(
                          gaps + "[2:]",
                          (gap, n) ->
                              call.apply(
                                      2,
                                      "%1$s[(%2$s - 1) * %3$s + 1 : %2$s * %3$s]"
                                          .formatted(groups, n, width))
                                  + " || "
                                  + gap);
                  return lists.let(
                      pieces,
                      all ->
                          choose(
                              ListSql.hasNull(all),
                              "NULL",
                              gaps + "[1] || " + ListSql.join(all, "''")));
                }));
  }

  private static String either(
      Invocation call, Predicate<Re2Pattern> suits, UnaryOperator<String> inDuckDb, String inJava) {
    return call.literal(1)
        .flatMap(Re2Pattern::from)
        .filter(suits)
        .map(
            pattern -> {
              String sql = inDuckDb.apply(SqlText.string(pattern.text()));
              // Presto folds some letters to several, as ß to ss.
              String folded =
                  pattern.text().startsWith("(?i)")
                      ? choose("strlen($0) > length($0)", inJava, sql)
                      : sql;
              return pattern.endAnchored()
                  ? choose("ends_with($0, chr(10))", inJava, folded)
                  : folded;
            })
        .orElse(inJava);
  }
}
