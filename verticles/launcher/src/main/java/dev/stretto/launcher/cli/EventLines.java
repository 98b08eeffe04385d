package dev.stretto.launcher.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.stream.Stream;

/** Status events as lines for a person to read. */
final class EventLines {
  private static final DateTimeFormatter CLOCK =
      DateTimeFormatter.ofPattern("HH:mm:ss.SSS").withZone(ZoneId.systemDefault());
  private static final int SQL_CHARACTERS = 80;

  private EventLines() {}

  static Stream<String> of(JsonNode event) {
    String prefix =
        CLOCK.format(Instant.ofEpochMilli(event.path("time").asLong()))
            + optional(" ", event.path("queryId"))
            + " ";
    return describe(event.path("type").asText(), event.path("status"))
        .map(line -> prefix + TerminalText.oneLine(line));
  }

  private static Stream<String> describe(String type, JsonNode status) {
    return switch (type) {
      case "snapshot" ->
          Stream.concat(
              describe("query", status),
              status.path("stages").valueStream().flatMap(stage -> describe("stage", stage)));
      case "query" ->
          Stream.of("query " + state(status) + ": " + abbreviate(status.path("sql").asText()));
      case "stage" -> Stream.of("  stage " + status.path("id") + " " + state(status));
      case "task" ->
          Stream.of(
              "    task %s.%s.%s on %s %s"
                  .formatted(
                      status.path("stage"),
                      status.path("id"),
                      status.path("attempt"),
                      status.path("node").asText(),
                      state(status)));
      case "planChange" ->
          Stream.of(
              "  stage " + status.path("stage") + " replanned: " + status.path("reason").asText());
      default ->
          Stream.of(
              "node %s %s, %s of %s slots busy"
                  .formatted(
                      status.path("id").asText(),
                      state(status),
                      status.path("runningTasks"),
                      status.path("slots")));
    };
  }

  private static String state(JsonNode status) {
    return status.path("state").asText()
        + optional(", waiting for ", status.path("waitingFor"))
            .toLowerCase(Locale.ROOT)
            .replace('_', ' ')
        + optional(", ", status.path("failure").path("message"));
  }

  private static String optional(String label, JsonNode value) {
    return value.isTextual() ? label + value.asText() : "";
  }

  private static String abbreviate(String sql) {
    String line = sql.strip().replaceAll("\\s+", " ");
    return line.length() > SQL_CHARACTERS ? line.substring(0, SQL_CHARACTERS) + "..." : line;
  }
}
