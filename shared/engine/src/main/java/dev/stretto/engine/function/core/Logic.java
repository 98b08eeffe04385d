package dev.stretto.engine.function.core;

import dev.stretto.engine.function.Chapter;
import dev.stretto.engine.function.Invocation;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.type.Type;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Boolean operators, LIKE, and the conditional functions. */
final class Logic extends Chapter {

  Logic() {
    super("Conditional");
    scalar("$not(boolean) -> boolean", "(NOT $0)").exact().neverFails();
    scalar("$is_null(T) -> boolean", "($0 IS NULL)").exact().neverFails();
    scalar(
            "$and_then(boolean, () -> boolean) -> boolean",
            call -> "(CASE WHEN NOT $0 THEN false ELSE $0 AND " + call.apply(1) + " END)")
        .exact();
    scalar(
            "$or_else(boolean, () -> boolean) -> boolean",
            call -> "(CASE WHEN $0 THEN true ELSE $0 OR " + call.apply(1) + " END)")
        .exact();
    scalar("greatest(T:orderable...) -> T", call -> extreme(call, "greatest"));
    scalar("least(T:orderable...) -> T", call -> extreme(call, "least"));
    scalar("$like(T:varchar|char, varchar) -> boolean", Logic::like).exact().neverFails();
    scalar("$like(T:varchar|char, varchar, varchar) -> boolean", Logic::likeWithEscape);
    java(
        "java_like_pattern(varchar, varchar) -> varchar",
        a -> withBackslashes(a.text(0), a.text(1)));
  }

  private static String extreme(Invocation call, String function) {
    String nan =
        call.resultType().isFloating()
            ? " WHEN "
                + any(call, "isnan($%d)")
                + " THEN "
                + fail(
                    ErrorCode.INVALID_FUNCTION_ARGUMENT,
                    "Invalid argument to " + function + "(): NaN")
            : "";
    return "CASE WHEN "
        + any(call, "$%d IS NULL")
        + " THEN NULL"
        + nan
        + " ELSE "
        + (NestedComparisons.needsSortKey(call.resultType())
            ? call.call(
                function.equals("least") ? "array_min" : "array_max",
                call.value("[$*]", Type.array(call.resultType())))
            : function + "($*)")
        + " END";
  }

  private static String any(Invocation call, String test) {
    return IntStream.range(0, call.size())
        .mapToObj(test::formatted)
        .collect(Collectors.joining(" OR "));
  }

  /** A char is matched with its padding. */
  private static String subject(Invocation call) {
    return call.cast("$0", call.type(0), Type.VARCHAR);
  }

  /**
   * Presto turns a pattern with no wildcard into an equality, which ignores a char column's
   * padding.
   */
  private static String like(Invocation call) {
    boolean equality =
        call.type(0).is(Type.Kind.CHAR)
            && !Exprs.symbols(call.argument(0)).isEmpty()
            && call.literal(1)
                .filter(pattern -> !pattern.contains("%") && !pattern.contains("_"))
                .isPresent();
    return equality ? "($0 = rtrim($1, ' '))" : matches(call, "$1", "");
  }

  /** Presto's patterns may also end at the end of any line, unless it finds a quicker test. */
  private static String matches(Invocation call, String pattern, String escape) {
    String whole = "(%s LIKE %s%s)".formatted(subject(call), pattern, escape);
    return call.literal(1).filter(text -> ignoresLines(call, text)).isPresent()
        ? whole
        : "(%s OR (contains($0, chr(10)) AND %s LIKE (%s || chr(10) || '%%')%s))"
            .formatted(whole, subject(call), pattern, escape);
  }

  private static boolean ignoresLines(Invocation call, String pattern) {
    boolean ofColumn = !Exprs.symbols(call.argument(0)).isEmpty();
    boolean suffix =
        call.size() == 2 && call.type(0).is(Type.Kind.VARCHAR) && pattern.matches("%[^%_]*");
    String unescaped =
        call.size() == 2
            ? pattern
            : call.literal(2)
                .filter(escape -> !escape.isEmpty())
                .map(escape -> pattern.replaceAll(Pattern.quote(escape) + ".", ""))
                .orElse(pattern);
    return (unescaped.equals(pattern) && pattern.endsWith("%"))
        || suffix
        || (ofColumn && unescaped.matches("[^%_]*"));
  }

  private static String likeWithEscape(Invocation call) {
    return matches(call, "java_like_pattern($1, $2)", " ESCAPE '\\'");
  }

  /** Checks a pattern as Presto does, and respells it, since DuckDB's escape must be one byte. */
  private static String withBackslashes(String pattern, String escape) {
    if (escape.length() > 1) {
      throw new StrettoException(
          ErrorCode.INVALID_FUNCTION_ARGUMENT, "Escape string must be a single character");
    }
    StringBuilder respelled = new StringBuilder();
    for (int i = 0; i < pattern.length(); i++) {
      boolean escaped = escape.indexOf(pattern.charAt(i)) == 0;
      if (escaped && (++i == pattern.length() || ("%_" + escape).indexOf(pattern.charAt(i)) < 0)) {
        throw new StrettoException(
            ErrorCode.INVALID_FUNCTION_ARGUMENT,
            "Escape character must be followed by '%', '_' or the escape character itself");
      }
      respelled.append(escaped || pattern.charAt(i) == '\\' ? "\\" : "").append(pattern.charAt(i));
    }
    return respelled.toString();
  }
}
