package dev.stretto.engine.function.library;

import dev.stretto.engine.function.library.eval.Urls;
import java.util.List;

/** Takes URLs apart, and escapes text for them. */
final class UrlFunctions extends LibraryChapter {
  UrlFunctions() {
    super("URL");
    for (String part : List.of("protocol", "host", "path", "query", "fragment")) {
      computed(
              "url_extract_" + part + "(varchar(x)) -> varchar(x)", a -> Urls.part(a.text(0), part))
          .neverFails();
    }
    computed("url_extract_port(varchar) -> bigint", a -> Urls.port(a.text(0))).neverFails();
    computed(
            "url_extract_parameter(varchar(x), varchar) -> varchar(x)",
            a -> Urls.parameter(a.text(0), a.text(1)))
        .neverFails();
    computed("url_encode(varchar) -> varchar", a -> Urls.encode(a.text(0)))
        .returning(types -> boundedText(12 * length(types, 0)))
        .neverFails();
    computed("url_decode(varchar(x)) -> varchar(x)", a -> Urls.decode(a.text(0)));
  }
}
