package dev.stretto.engine.function.library.eval;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceUtf8;
import io.airlift.slice.Slices;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** String functions that count code points, where DuckDB counts bytes or graphemes. */
public final class Texts {
  private static final long MAX_LEVENSHTEIN_CELLS = 1_000_000;

  private Texts() {}

  public static String reverse(String text) {
    return new StringBuilder(text).reverse().toString();
  }

  public static String upper(String text) {
    int[] capitals = text.codePoints().map(Character::toUpperCase).toArray();
    return new String(capitals, 0, capitals.length);
  }

  /** The filler before, between and after the code points. */
  public static String interleave(String text, String filler) {
    StringBuilder result = new StringBuilder(filler);
    text.codePoints().forEach(each -> result.appendCodePoint(each).append(filler));
    return result.toString();
  }

  public static String normalize(String text, String form) {
    return Arguments.checked(() -> Normalizer.normalize(text, Normalizer.Form.valueOf(form)));
  }

  /** The position of an occurrence, counted from the start or the end; occurrences may overlap. */
  public static long position(String text, String sought, long instance, boolean fromEnd) {
    Arguments.require(instance > 0, "'instance' must be a positive number.");
    if (sought.isEmpty()) {
      return 1;
    }
    int index = fromEnd ? text.length() : -1;
    for (long found = 0; found < instance; found++) {
      index = fromEnd ? text.lastIndexOf(sought, index - 1) : text.indexOf(sought, index + 1);
      if (index < 0) {
        return 0;
      }
    }
    // From the end, Presto takes the index among UTF-16 units for one among bytes.
    return 1L
        + (fromEnd
            ? SliceUtf8.countCodePoints(Slices.utf8Slice(text), 0, index)
            : text.codePointCount(0, index));
  }

  public static String replaceFirst(String text, String sought, String replacement) {
    int index = text.indexOf(sought);
    return index < 0
        ? text
        : text.substring(0, index) + replacement + text.substring(index + sought.length());
  }

  public static List<String> split(String text, String delimiter, long limit) {
    Arguments.require(limit > 0, "Limit must be positive");
    Arguments.require(limit <= Integer.MAX_VALUE, "Limit is too large");
    if (delimiter.isEmpty()) {
      List<String> parts = new ArrayList<>();
      text.codePoints().limit(limit - 1).forEach(each -> parts.add(Character.toString(each)));
      parts.add(text.substring(text.offsetByCodePoints(0, parts.size())));
      return parts;
    }
    return Splitter.on(delimiter).limit((int) limit).splitToList(text);
  }

  /** Keys and values in turn, in the order of the hash table in which Presto gathers them. */
  public static List<String> splitPairs(String text, String entryDelimiter, String keyDelimiter) {
    Arguments.require(!entryDelimiter.isEmpty(), "entryDelimiter is empty");
    Arguments.require(!keyDelimiter.isEmpty(), "keyValueDelimiter is empty");
    Arguments.require(
        !entryDelimiter.equals(keyDelimiter),
        "entryDelimiter and keyValueDelimiter must not be the same");
    List<String> entries = Lists.newArrayList(Splitter.on(entryDelimiter).split(text));
    if (entries.get(entries.size() - 1).isEmpty()) {
      entries.remove(entries.size() - 1);
    }
    Map<Slice, List<String>> pairs = new HashMap<>();
    for (String entry : entries) {
      List<String> pair = Splitter.on(keyDelimiter).splitToList(entry);
      Arguments.require(
          pair.size() == 2,
          "Key-value delimiter must appear exactly once in each entry. Bad input: '" + entry + "'");
      Slice key = Slices.utf8Slice(pair.get(0));
      pairs.putIfAbsent(key, new ArrayList<>());
      pairs.get(key).addAll(pair);
    }
    return pairs.values().stream().flatMap(List::stream).toList();
  }

  public static long hammingDistance(String left, String right) {
    int[] a = left.codePoints().toArray();
    int[] b = right.codePoints().toArray();
    Arguments.require(
        a.length == b.length,
        "The input strings to hamming_distance function must have the same length");
    return IntStream.range(0, a.length).filter(i -> a[i] != b[i]).count();
  }

  public static long levenshteinDistance(String left, String right) {
    int[] a = left.codePoints().toArray();
    int[] b = right.codePoints().toArray();
    Arguments.require(
        Math.max(a.length, b.length) * (Math.min(a.length, b.length) - 1L) <= MAX_LEVENSHTEIN_CELLS,
        "The combined inputs for Levenshtein distance are too large");
    int[] costs = IntStream.rangeClosed(0, b.length).toArray();
    for (int i = 0; i < a.length; i++) {
      int diagonal = costs[0]++;
      for (int j = 0; j < b.length; j++) {
        int substitution = diagonal + (a[i] == b[j] ? 0 : 1);
        diagonal = costs[j + 1];
        costs[j + 1] = Math.min(substitution, Math.min(costs[j], diagonal) + 1);
      }
    }
    return costs[b.length];
  }
}
