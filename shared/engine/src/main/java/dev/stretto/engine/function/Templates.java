package dev.stretto.engine.function;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Scans the templates that {@link Chapter} describes. */
final class Templates {
  private Templates() {}

  /** Replaces arguments, and gives each variable the suffix. */
  static String expand(String template, IntFunction<String> argument, int arguments, int suffix) {
    StringBuilder sql = new StringBuilder(template.length() + 32);
    int at = 0;
    while (at < template.length()) {
      char c = template.charAt(at);
      int end = c == '$' || c == '#' ? wordEnd(template, at + 1) : tokenEnd(template, at);
      if (template.startsWith("$*", at)) {
        sql.append(
            IntStream.range(0, arguments).mapToObj(argument).collect(Collectors.joining(", ")));
        end++;
      } else if (c == '$') {
        sql.append(argument.apply(Integer.parseInt(template, at + 1, end, 10)));
      } else if (c == '#') {
        sql.append('_').append(template, at + 1, end).append('_').append(suffix);
      } else {
        sql.append(template, at, end);
      }
      at = end;
    }
    return sql.toString();
  }

  /** Replaces each marked call, given its function's name and its arguments' text. */
  static String decorate(String sql, BinaryOperator<String> call) {
    StringBuilder decorated = new StringBuilder();
    int at = 0;
    while (at < sql.length()) {
      int end = tokenEnd(sql, at);
      if (sql.charAt(at) == '@') {
        int open = wordEnd(sql, at + 1);
        end = groupEnd(sql, open);
        decorated.append(call.apply(sql.substring(at + 1, open), sql.substring(open + 1, end - 1)));
      } else {
        decorated.append(sql, at, end);
      }
      at = end;
    }
    return decorated.toString();
  }

  /**
   * How deeply lambdas nest. Each is taken to last until the end of the call that it is given to.
   */
  static int lambdaDepth(String sql) {
    Deque<Integer> open = new ArrayDeque<>();
    int deepest = 0;
    int parentheses = 0;
    for (int at = 0; at < sql.length(); at = tokenEnd(sql, at)) {
      char c = sql.charAt(at);
      if (c == '(') {
        parentheses++;
      } else if (c == ')') {
        open.removeFirstOccurrence(parentheses--);
      } else if (sql.startsWith("lambda ", at)) {
        open.push(parentheses);
        deepest = Math.max(deepest, open.size());
      }
    }
    return deepest;
  }

  private static int groupEnd(String sql, int open) {
    int depth = 0;
    int at = open;
    do {
      char c = sql.charAt(at);
      depth += c == '(' ? 1 : c == ')' ? -1 : 0;
      at = tokenEnd(sql, at);
    } while (depth > 0);
    return at;
  }

  /** Past a whole quoted string or name, or else one character. */
  private static int tokenEnd(String sql, int at) {
    char c = sql.charAt(at);
    if (c != '\'' && c != '"') {
      return at + 1;
    }
    int close = sql.indexOf(c, at + 1);
    if (close < 0) {
      throw new IllegalArgumentException("A template has an unclosed quote");
    }
    return close + 1;
  }

  private static int wordEnd(String sql, int start) {
    int at = start;
    while (at < sql.length()
        && (Character.isLetterOrDigit(sql.charAt(at)) || sql.charAt(at) == '_')) {
      at++;
    }
    return at;
  }
}
