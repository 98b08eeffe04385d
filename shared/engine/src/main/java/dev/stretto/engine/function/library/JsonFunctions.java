package dev.stretto.engine.function.library;

import dev.stretto.engine.function.JavaFunction;
import dev.stretto.engine.function.library.eval.JsonPaths;
import dev.stretto.engine.function.library.eval.JsonText;
import dev.stretto.model.type.Type;

/** JSON functions. They run in Java: DuckDB's rewrite numbers, and refuse malformed text. */
final class JsonFunctions extends LibraryChapter {
  private static final String JSON = "T:varchar|json";

  JsonFunctions() {
    super("JSON");
    computed("json_parse(varchar) -> json", a -> JsonText.canonical(a.text(0)));
    scalar("json_format(json) -> varchar", "$0").neverFails();
    computed("is_json_scalar(" + JSON + ") -> boolean", a -> JsonText.isScalar(a.text(0)));
    computed(
        "json_extract(" + JSON + ", varchar) -> json",
        a -> JsonPaths.extract(a.text(0), a.text(1)));
    computed(
            "json_extract_scalar(" + JSON + ", varchar) -> varchar",
            a -> JsonPaths.extractScalar(a.text(0), a.text(1)))
        .returning(types -> types.get(0).isText() ? types.get(0) : Type.VARCHAR);
    computed(
        "json_size(" + JSON + ", varchar) -> bigint", a -> JsonPaths.size(a.text(0), a.text(1)));
    computed("json_array_length(" + JSON + ") -> bigint", a -> JsonText.arrayLength(a.text(0)))
        .neverFails();
    computed(
            "json_array_get(" + JSON + ", bigint) -> json",
            a -> JsonText.arrayGet(a.text(0), a.bigint(1)))
        .neverFails();
    contains("varchar", a -> JsonText.containsText(a.text(0), a.text(1)));
    contains("bigint", a -> JsonText.containsInteger(a.text(0), a.bigint(1)));
    contains("double", a -> JsonText.containsDouble(a.text(0), a.number(1)));
    contains("boolean", a -> JsonText.containsBoolean(a.text(0), a.bool(1)));
  }

  private void contains(String type, JavaFunction.Body body) {
    computed("json_array_contains(" + JSON + ", " + type + ") -> boolean", body).neverFails();
  }
}
