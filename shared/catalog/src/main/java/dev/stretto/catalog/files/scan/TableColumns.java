package dev.stretto.catalog.files.scan;

import dev.stretto.catalog.DomainFilter;
import dev.stretto.catalog.files.folder.FileName;
import dev.stretto.catalog.files.folder.Listing;
import dev.stretto.catalog.files.format.Content;
import dev.stretto.catalog.files.format.Names;
import dev.stretto.catalog.files.format.TypeUnion;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.type.Column;
import dev.stretto.model.type.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A table's columns: those of all its files, matched by name, and then its partition keys. */
record TableColumns(List<Column> columns, List<String> partitionKeys) {
  private static final Pattern INTEGER = Pattern.compile("0|-?[1-9]\\d{0,17}");
  private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");

  static TableColumns of(
      List<Content.Layout> layouts, List<Listing.Entry> entries, List<Column> declared) {
    Map<String, Type> types = new LinkedHashMap<>();
    Set<String> text = new HashSet<>();
    for (Content.Layout layout : layouts) {
      Type row = layout.row().type();
      for (int i = 0; i < row.fields().size(); i++) {
        String name = Names.field(row, i);
        Type type = row.fields().get(i).type();
        Type union = types.merge(name, type, TypeUnion::of);
        if (layout.reader().format() == FileName.Format.CSV
            && !TypeUnion.of(type, union).equals(union)) {
          text.add(name);
        }
      }
    }
    text.forEach(name -> types.put(name, Type.VARCHAR));
    // A key that the files hold as well is read from them.
    Map<String, Set<String>> keys = new LinkedHashMap<>();
    for (Listing.Entry entry : entries) {
      entry
          .partition()
          .forEach(
              (key, value) -> {
                if (!types.containsKey(key)) {
                  Set<String> values = keys.computeIfAbsent(key, unseen -> new HashSet<>());
                  value.ifPresent(values::add);
                }
              });
    }
    keys.forEach((key, values) -> types.put(key, partitionType(values)));
    List<Column> found =
        types.entrySet().stream()
            .map(type -> new Column(type.getKey(), TypeUnion.known(type.getValue())))
            .toList();
    return new TableColumns(declared.isEmpty() ? found : declared, List.copyOf(keys.keySet()));
  }

  /** Only a value that its type would print alike stops being text, so 007 keeps its zeros. */
  private static Type partitionType(Set<String> values) {
    if (values.isEmpty()) {
      return Type.VARCHAR;
    }
    if (values.stream().allMatch(INTEGER.asMatchPredicate())) {
      return Type.BIGINT;
    }
    if (Set.of("true", "false").containsAll(values)) {
      return Type.BOOLEAN;
    }
    return values.stream().allMatch(TableColumns::isDate) ? Type.DATE : Type.VARCHAR;
  }

  private static boolean isDate(String text) {
    return DATE.matcher(text).matches() && DomainFilter.point(new Literal(Type.DATE, text)) != null;
  }

  List<@Nullable String> partition(Listing.Entry entry) {
    List<@Nullable String> values = new ArrayList<>(partitionKeys.size());
    partitionKeys.forEach(
        key -> values.add(entry.partition().getOrDefault(key, Optional.empty()).orElse(null)));
    return values;
  }
}
