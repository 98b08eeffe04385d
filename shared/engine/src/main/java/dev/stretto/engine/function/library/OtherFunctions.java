package dev.stretto.engine.function.library;

import dev.stretto.engine.type.SqlText;

/** Functions that belong to no other chapter. */
final class OtherFunctions extends LibraryChapter {
  OtherFunctions() {
    super("Other");
    scalar("typeof(T) -> varchar", call -> SqlText.string(call.type(0).toString())).neverFails();
    scalar("uuid() -> uuid", "uuid()").nondeterministic().neverFails();
  }
}
