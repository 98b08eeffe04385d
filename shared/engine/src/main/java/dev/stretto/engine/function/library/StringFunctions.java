package dev.stretto.engine.function.library;

import dev.stretto.engine.function.Invocation;
import dev.stretto.engine.function.library.eval.Regexps;
import dev.stretto.engine.function.library.eval.Stems;
import dev.stretto.engine.function.library.eval.Texts;
import dev.stretto.engine.type.SqlText;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.type.Type;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Functions of varchar and char. Positions and lengths count code points. */
final class StringFunctions extends LibraryChapter {
  private static final String CUTS_CHARACTERS =
      fail(ErrorCode.NOT_SUPPORTED, Regexps.CUTS_CHARACTERS);

  private static final int MAX_CHAR_LENGTH = 65_536;
  private static final String WHITESPACE =
      SqlText.string(
          IntStream.rangeClosed(0, '\u3000')
              .filter(Character::isWhitespace)
              .mapToObj(Character::toString)
              .collect(Collectors.joining()));

  StringFunctions() {
    super("String");
    joiningAndCutting();
    changing();
    searching();
    splitting();
    scalar("length(varchar) -> bigint", "length($0)").neverFails().exact();
    scalar("length(char) -> bigint", call -> strict(call, "" + call.type(0).precision()))
        .neverFails();
    scalar("chr(bigint) -> varchar(1)", call -> character(call, "$0"));
    scalar(
        "codepoint(varchar(1)) -> integer",
        call ->
            unless(
                call,
                "length($0) <> 1",
                "Input string must be a single character string",
                "unicode($0)"));
    computed(
        "hamming_distance(varchar, varchar) -> bigint",
        a -> Texts.hammingDistance(a.text(0), a.text(1)));
    computed(
        "levenshtein_distance(varchar, varchar) -> bigint",
        a -> Texts.levenshteinDistance(a.text(0), a.text(1)));
  }

  static String character(Invocation call, String codePoint) {
    return unless(
        call,
        "%1$s NOT BETWEEN 0 AND 1114111 OR %1$s BETWEEN 55296 AND 57343".formatted(codePoint),
        "Not a valid Unicode code point",
        "chr(CAST(" + codePoint + " AS INTEGER))");
  }

  static String concatenation(Invocation call) {
    return IntStream.range(0, call.size())
        .mapToObj(i -> "$" + i)
        .collect(Collectors.joining(" || "));
  }

  private void joiningAndCutting() {
    scalar("concat(varchar, varchar...) -> varchar", StringFunctions::concatenation).neverFails();
    scalar(
            "concat(char, char) -> char",
            call -> unpadded("rpad($0, " + call.type(0).precision() + ", ' ') || $1"))
        .when(types -> joinedLength(types) <= MAX_CHAR_LENGTH)
        .returning(types -> Type.fixedChar(joinedLength(types)))
        .neverFails();
    for (String text : List.of("varchar(x)", "char(x)")) {
      scalar("substr(%1$s, bigint) -> %1$s".formatted(text), StringFunctions::substring)
          .neverFails();
      scalar("substr(%1$s, bigint, bigint) -> %1$s".formatted(text), StringFunctions::substring)
          .neverFails();
    }
    scalar("trail(varchar, integer) -> varchar", "right($0, " + clamp("$1", 0) + ")").neverFails();
    for (String name : List.of("lpad", "rpad")) {
      scalar(
          name + "(varchar, bigint, varchar) -> varchar",
          call ->
              unless(
                  call,
                  "$1 NOT BETWEEN 0 AND " + Integer.MAX_VALUE + " OR $2 = ''",
                  "Target length must be in the range [0..2147483647], and padding not empty",
                  name + "($0, TRY_CAST($1 AS INTEGER), $2)"));
    }
  }

  private static int joinedLength(List<Type> types) {
    return types.get(0).precision() + types.get(1).precision();
  }

  /** Presto gives nothing for a start of zero or before the text, or for a negative length. */
  private static String substring(Invocation call) {
    String length = call.size() == 3 ? clamp("$2", 0) : "" + Integer.MAX_VALUE;
    boolean fromLeft = call.literal(1).filter(start -> Long.parseLong(start) > 0).isPresent();
    String factor = fromLeft ? "" : " * CAST($1 <> 0 AND $1 >= -length($0) AS INTEGER)";
    return fitted(
        call, "substr($0, " + clamp("$1", -Integer.MAX_VALUE) + ", " + length + factor + ")");
  }

  /** Unlike least and greatest, this keeps a NULL. */
  static String clamp(String value, int lowest) {
    return "CASE WHEN %1$s < %2$d THEN %2$d WHEN %1$s > %3$d THEN %3$d ELSE %1$s END"
        .formatted(value, lowest, Integer.MAX_VALUE);
  }

  private static String fitted(Invocation call, String sql) {
    return call.resultType().is(Type.Kind.CHAR) ? unpadded(sql) : sql;
  }

  private static String unpadded(String sql) {
    return "rtrim(" + sql + ", ' ')";
  }

  private void changing() {
    for (String text : List.of("varchar(x)", "char(x)")) {
      scalar("lower(%1$s) -> %1$s".formatted(text), "lower($0)").neverFails().exact();
      // DuckDB has a capital for the sharp s, and Presto has none.
      scalar(
              "upper(%1$s) -> %1$s".formatted(text),
              choose("contains($0, 'ß')", "java_upper($0)", "upper($0)"))
          .neverFails();
      for (String name : List.of("trim", "ltrim", "rtrim")) {
        scalar("%s(%2$s) -> %2$s".formatted(name, text), trimWhitespace(name)).neverFails();
        scalar(
                "%s(%2$s, varchar) -> %2$s".formatted(name, text),
                call -> fitted(call, name + "($0, $1)"))
            .neverFails();
      }
    }
    helper("java_upper(varchar) -> varchar", a -> Texts.upper(a.text(0)));
    // DuckDB keeps a letter with its accents, and a carriage return with its newline.
    scalar(
            "reverse(varchar(x)) -> varchar(x)",
            choose("strlen($0) = length($0)", "reverse($0)", "java_reverse($0)"))
        .neverFails();
    helper("java_reverse(varchar) -> varchar", a -> Texts.reverse(a.text(0)));
    scalar("replace(varchar(x), varchar) -> varchar(x)", "replace($0, $1, '')").neverFails();
    scalar(
            "replace(varchar, varchar, varchar) -> varchar",
            choose("$1 = ''", "java_interleave($0, $2)", "replace($0, $1, $2)"))
        .returning(
            types -> boundedText(length(types, 0) + length(types, 2) * (length(types, 0) + 1)))
        .neverFails();
    helper(
        "java_interleave(varchar, varchar) -> varchar",
        a -> Texts.interleave(a.text(0), a.text(1)));
    computed(
        "replace_first(varchar, varchar, varchar) -> varchar",
        a -> Texts.replaceFirst(a.text(0), a.text(1), a.text(2)));
    computed("word_stem(varchar(x)) -> varchar(x)", a -> Stems.of(a.text(0), "en")).neverFails();
    computed(
        "word_stem(varchar(x), varchar(2)) -> varchar(x)", a -> Stems.of(a.text(0), a.text(1)));
    computed("normalize(varchar, varchar) -> varchar", a -> Texts.normalize(a.text(0), a.text(1)));
  }

  /** DuckDB's plain trim is much the faster, and enough for ASCII with no control at an end. */
  private static String trimWhitespace(String name) {
    return choose(
        "strlen($0) = length($0) AND trim($0) >= '!' AND right(trim($0), 1) >= '!'",
        name + "($0)",
        name + "($0, " + WHITESPACE + ")");
  }

  private void searching() {
    scalar("starts_with(varchar, varchar) -> boolean", "starts_with($0, $1)").neverFails().exact();
    scalar("ends_with(varchar, varchar) -> boolean", "ends_with($0, $1)").neverFails().exact();
    scalar("strpos(varchar, varchar) -> bigint", "strpos($0, $1)").neverFails().exact();
    scalar("strpos(varchar, varchar, bigint) -> bigint", "java_position($0, $1, $2, false)");
    scalar("strrpos(varchar, varchar) -> bigint", "java_position($0, $1, 1, true)").neverFails();
    scalar("strrpos(varchar, varchar, bigint) -> bigint", "java_position($0, $1, $2, true)");
    helper(
        "java_position(varchar, varchar, bigint, boolean) -> bigint",
        a -> Texts.position(a.text(0), a.text(1), a.bigint(2), a.bool(3)));
  }

  private void splitting() {
    scalar(
            "split(varchar(x), varchar) -> array(varchar(x))",
            "CASE WHEN $1 <> '' THEN string_split($0, $1)"
                + " WHEN $1 = '' THEN "
                + choose(
                    "strlen($0) > length($0)", CUTS_CHARACTERS, "regexp_extract_all($0, '(?s).?')")
                + " END")
        .neverFails();
    scalar(
        "split(varchar(x), varchar, bigint) -> array(varchar(x))",
        choose(
            "$1 = '' AND strlen(left($0, "
                + clamp("$2 - 1", 0)
                + ")) > length(left($0, "
                + clamp("$2 - 1", 0)
                + "))",
            CUTS_CHARACTERS,
            strings("java_split($0, $1, $2)")));
    helper(
        "java_split(varchar, varchar, bigint) -> varchar",
        a -> Texts.split(a.text(0), a.text(1), a.bigint(2)));
    scalar(
        "split_part(varchar(x), varchar, bigint) -> varchar(x)",
        call ->
            unless(
                call,
                "$2 <= 0",
                "Index must be greater than zero",
                "CASE WHEN $1 <> '' THEN string_split($0, $1)[$2]"
                    + " WHEN $1 = '' THEN nullif(substr($0, "
                    + clamp("$2", 0)
                    + ", 1), '') END"));
    helper(
        "java_split_pairs(varchar, varchar, varchar) -> varchar",
        a -> Texts.splitPairs(a.text(0), a.text(1), a.text(2)));
    scalar(
        "split_to_map(varchar, varchar, varchar) -> map(varchar, varchar)",
        call -> withPairs(call, new ListSql(call)::checkedMap));
    scalar(
        "split_to_multimap(varchar, varchar, varchar) -> map(varchar, array(varchar))",
        call ->
            withPairs(
                call,
                (keys, values) -> MapFunctions.multimap(call, keys, values, (key, all) -> all)));
    scalar(
        "split_to_map(varchar, varchar, varchar, (varchar, varchar, varchar) -> varchar)"
            + " -> map(varchar, varchar)",
        call ->
            withPairs(
                call,
                (keys, values) ->
                    MapFunctions.multimap(
                        call, keys, values, (key, all) -> merged(call, key, all))));
  }

  private static String merged(Invocation call, String key, String values) {
    return call.let(
        values,
        all ->
            new ListSql(call)
                .fold(
                    all + "[2:]", Type.VARCHAR, all + "[1]", (Expr.Lambda) call.argument(3), key));
  }

  private static String withPairs(Invocation call, BinaryOperator<String> body) {
    return call.let(
        strings("java_split_pairs($0, $1, $2)"),
        pairs -> body.apply(ListSql.alternate(pairs, 1), ListSql.alternate(pairs, 2)));
  }
}
