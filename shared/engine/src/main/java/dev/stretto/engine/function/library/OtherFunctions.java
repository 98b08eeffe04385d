package dev.stretto.engine.function.library;

import dev.stretto.engine.function.Invocation;
import dev.stretto.engine.function.library.eval.Binaries;
import dev.stretto.engine.function.library.eval.Numbers;
import dev.stretto.engine.function.library.eval.Printf;
import dev.stretto.engine.type.SqlText;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.status.Version;
import dev.stretto.model.type.Type;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Type names, UUIDs, data sizes and format strings. */
final class OtherFunctions extends LibraryChapter {
  private static final int MAX_FORMATTED = 12;
  private static final String UUID_FORM = "[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}";

  OtherFunctions() {
    super("Other");
    scalar("typeof(T) -> varchar", call -> SqlText.string(displayName(call.type(0)))).neverFails();
    scalar("version() -> varchar", call -> SqlText.string(Version.CURRENT)).neverFails();
    computed("parse_presto_data_size(varchar) -> decimal(38,0)", a -> Numbers.dataSize(a.text(0)));
    scalar(
        "fail(varchar) -> unknown",
        "CASE WHEN $0 IS NOT NULL THEN " + failWith(ErrorCode.GENERIC_USER_ERROR, "$0") + " END");
    uuids();
    for (int count = 1; count <= MAX_FORMATTED; count++) {
      scalar(
          "format(varchar, " + String.join(", ", typeVariables(count)) + ") -> varchar",
          OtherFunctions::format);
    }
    helper("java_format(varchar, varchar) -> varchar", a -> Printf.format(a.text(0), a.text(1)));
  }

  private static String displayName(Type type) {
    return type.fields().isEmpty()
        ? type.toString()
        : type.fields().stream()
            .map(
                field ->
                    (field.name() == null ? "" : SqlText.identifier(field.name()) + " ")
                        + displayName(field.type()))
            .collect(Collectors.joining(", ", type.kind().sqlName() + "(", ")"));
  }

  private void uuids() {

    scalar("uuid() -> uuid", "uuid()").nondeterministic().neverFails();
    cast("(uuid) -> varchar", "$0").when(types -> types.get(1).equals(Type.VARCHAR)).neverFails();
    cast(
        "(varchar) -> uuid",
        choose(
            "NOT regexp_full_match($0, '" + UUID_FORM + "')",
            failWith(ErrorCode.INVALID_CAST_ARGUMENT, "'Cannot cast value to UUID: ' || $0"),
            "lower($0)"));
    cast("(uuid) -> varbinary", "unhex(java_uuid_bytes(replace($0, '-', '')))").neverFails();
    cast("(varbinary) -> uuid", "CAST(java_uuid_bytes(hex($0)) AS UUID)");
    helper("java_uuid_bytes(varchar) -> varchar", a -> Binaries.reverseUuidHalves(bytes(a, 0)));
  }

  private static String format(Invocation call) {
    return IntStream.range(1, call.size())
        .mapToObj(i -> "['%s', %s]".formatted(call.type(i).kind(), text(call, i)))
        .collect(Collectors.joining(", ", "java_format($0, to_json([", "]))"));
  }

  private static String text(Invocation call, int position) {
    return call.cast("$" + position, call.type(position), Type.VARCHAR);
  }
}
