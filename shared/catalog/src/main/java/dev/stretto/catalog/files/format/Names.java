package dev.stretto.catalog.files.format;

import dev.stretto.model.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The names by which SQL knows a file's columns and fields. */
public final class Names {
  private Names() {}

  /** In lower case, with {@code _2} and so on after those that repeat. */
  public static List<String> distinct(List<String> names) {
    List<String> folded = names.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
    Set<String> taken = new HashSet<>(folded);
    Map<String, Integer> repeats = new HashMap<>();
    List<String> distinct = new ArrayList<>();
    for (String name : folded) {
      int count = repeats.merge(name, 1, Integer::sum);
      while (count > 1 && !taken.add(name + "_" + count)) {
        count = repeats.merge(name, 1, Integer::sum);
      }
      distinct.add(count == 1 ? name : name + "_" + count);
    }
    return distinct;
  }

  /** What a row's field, which may have no name, is called in a file. */
  public static String field(Type row, int index) {
    String name = row.fields().get(index).name();
    return name == null ? "field" + index : name.toLowerCase(Locale.ROOT);
  }
}
