package dev.stretto.launcher.client;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One response of the statement protocol, as far as this client reads it. */
@JsonIgnoreProperties(ignoreUnknown = true)
public record Page(
    String id,
    @Nullable String nextUri,
    @Nullable List<ResultColumn> columns,
    @Nullable List<List<JsonNode>> data,
    Progress stats,
    @Nullable Problem error,
    @Nullable String updateType,
    @Nullable Long updateCount) {
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record ResultColumn(String name, String type) {}

  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Progress(
      String state,
      int totalSplits,
      int completedSplits,
      long processedRows,
      long elapsedTimeMillis) {}

  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Problem(String errorName, String message, @Nullable Location errorLocation) {}

  public record Location(int lineNumber, int columnNumber) {}

  public List<List<JsonNode>> rows() {
    return data == null ? List.of() : data;
  }
}
