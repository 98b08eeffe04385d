package dev.stretto.dispatch.result;

import dev.stretto.model.type.Type;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collector;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ValueVector;
import org.apache.arrow.vector.complex.ListVector;

/**
 * The keys of a map as Presto's clients get them: an array or row as {@code [1, a]}, a map as
 * {@code {k=v}}.
 */
final class KeyText {
  private KeyText() {}

  static IntFunction<String> of(Type type, ValueVector vector) {
    IntFunction<String> present =
        switch (type.kind()) {
          case ARRAY -> {
            ListVector lists = (ListVector) vector;
            yield members(lists, of(type.element(), lists.getDataVector()), "[", "]");
          }
          case MAP -> {
            ListVector lists = (ListVector) vector;
            yield members(
                lists, fields(type, lists.getDataVector(), Collectors.joining("=")), "{", "}");
          }
          case ROW -> fields(type, (FieldVector) vector, Collectors.joining(", ", "[", "]"));
          default -> VectorText.of(type, vector);
        };
    return row -> vector.isNull(row) ? "null" : present.apply(row);
  }

  private static IntFunction<String> members(
      ListVector lists, IntFunction<String> member, String open, String close) {
    return row ->
        IntStream.range(lists.getElementStartIndex(row), lists.getElementEndIndex(row))
            .mapToObj(member)
            .collect(Collectors.joining(", ", open, close));
  }

  private static IntFunction<String> fields(
      Type type, FieldVector struct, Collector<CharSequence, ?, String> joiner) {
    List<IntFunction<String>> fields =
        IntStream.range(0, type.fields().size())
            .mapToObj(i -> of(type.fields().get(i).type(), struct.getChildrenFromFields().get(i)))
            .toList();
    return row -> fields.stream().map(field -> field.apply(row)).collect(joiner);
  }
}
