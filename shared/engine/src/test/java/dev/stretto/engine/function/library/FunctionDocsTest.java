package dev.stretto.engine.function.library;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.engine.function.FunctionTable;
import dev.stretto.engine.function.FunctionTable.Listing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class FunctionDocsTest {
  private static final Path PAGE = Path.of("../../docs/functions.md");
  private static final String MARK = "<!-- Generated from the function table. -->\n";

  @Test
  void theManualListsTheFunctionTable() throws IOException {
    String page = Files.readString(PAGE);
    String current = page.substring(0, page.indexOf(MARK)) + MARK + list();
    if (Boolean.getBoolean("docs.update")) {
      Files.writeString(PAGE, current);
    }
    assertThat(Files.readString(PAGE).equals(current))
        .as("docs/functions.md is current; run this test with -Ddocs.update=true to rewrite it")
        .isTrue();
  }

  private static String list() {
    Map<String, Map<String, List<String>>> chapters = new TreeMap<>();
    for (Listing listing : FunctionTable.listings()) {
      chapters
          .computeIfAbsent(listing.chapter(), title -> new TreeMap<>())
          .computeIfAbsent(listing.name(), name -> new ArrayList<>())
          .add(
              "`(%s%s) → %s`"
                  .formatted(
                      listing.argumentTypes(),
                      listing.variadic() ? ", ..." : "",
                      listing.returnType()));
    }
    StringBuilder text = new StringBuilder();
    chapters.forEach(
        (title, functions) -> {
          text.append("\n## ").append(title).append("\n\n| Function | Signatures |\n|---|---|\n");
          functions.forEach(
              (name, signatures) ->
                  text.append("| `%s` | %s |\n".formatted(name, String.join("<br>", signatures))));
        });
    return text.toString();
  }
}
