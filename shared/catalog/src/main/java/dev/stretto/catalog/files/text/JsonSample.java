package dev.stretto.catalog.files.text;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.google.common.primitives.Doubles;
import dev.stretto.catalog.files.folder.DataFile;
import dev.stretto.catalog.files.format.Dialect;
import io.airlift.compress.MalformedInputException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;

/** The keys and values of one JSON file, as its rows show them. */
@JsonAutoDetect(fieldVisibility = Visibility.ANY, isGetterVisibility = Visibility.NONE)
final class JsonSample {
  private static final String BY_LINE = "newline_delimited";
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .build();

  final JsonValues root = new JsonValues();
  final double share;
  long rows;

  /** DuckDB's name for how the objects are laid out. It reads only one to a line in parallel. */
  String format = BY_LINE;

  /** None unless the file has been cut. */
  List<CsvCuts.Part> parts = List.of();

  @JsonCreator
  private JsonSample(@JsonProperty("share") double share) {
    this.share = share;
  }

  /** Empty if the head holds no whole object. */
  static Optional<JsonSample> of(DataFile file, TextBytes.Head head) {
    JsonSample sample = new JsonSample(head.shareRead());
    String text = head.text();
    if (text.indexOf('\n') < 0) {
      sample.format = "unstructured";
    }
    try (JsonParser parser = parser(file, head)) {
      sample.read(file, parser);
    } catch (JsonProcessingException e) {
      // A head may end in the middle of a value. If the fault is real, the scan will meet it.
      if (sample.share == 1 || (sample.rows == 0 && !(e instanceof JsonEOFException))) {
        throw file.bad(
            e.getLocation() == null ? 1 : e.getLocation().getLineNr(), e.getOriginalMessage());
      }
    } catch (IOException | MalformedInputException | IllegalStateException e) {
      throw TextBytes.damaged(file, e);
    }
    sample.root.finish(sample.share == 1);
    if (sample.share == 1 && sample.format.equals(BY_LINE)) {
      sample.parts = CsvCuts.of(file, Dialect.LINES, 1, 1, sample.rows);
    }
    return sample.rows == 0 ? Optional.empty() : Optional.of(sample);
  }

  private static JsonParser parser(DataFile file, TextBytes.Head head) throws IOException {
    if (head.whole()) {
      return JSON.createParser(head.text());
    }
    int lastLine = head.text().lastIndexOf('\n');
    return head.readOn()
        ? JSON.createParser(TextBytes.open(file))
        : JSON.createParser(lastLine < 0 ? head.text() : head.text().substring(0, lastLine));
  }

  private void read(DataFile file, JsonParser parser) throws IOException {
    JsonToken token = parser.nextToken();
    if (token == JsonToken.START_ARRAY) {
      format = "array";
      token = parser.nextToken();
    }
    for (int lastLine = 0;
        token != null && token != JsonToken.END_ARRAY;
        token = parser.nextToken()) {
      int line = parser.currentTokenLocation().getLineNr();
      if (token != JsonToken.START_OBJECT) {
        throw file.bad(line, "each row must be a JSON object");
      }
      root.add(file, parser, line, 0);
      rows++;
      if (!format.equals("array")
          && (line == lastLine || parser.currentTokenLocation().getLineNr() != line)) {
        format = "unstructured";
      }
      lastLine = line;
    }
    if (token != null && parser.nextToken() != null) {
      throw file.bad(
          parser.currentTokenLocation().getLineNr(), "nothing may follow an array of rows");
    }
  }

  /** The first line with this value anywhere under this key of a row, or zero. */
  static long lineOf(InputStream in, String key, String value) throws IOException {
    try (JsonParser parser = JSON.createParser(in)) {
      int rowDepth = parser.nextToken() == JsonToken.START_ARRAY ? 2 : 1;
      boolean underKey = false;
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token == JsonToken.FIELD_NAME
            && parser.getParsingContext().getNestingDepth() == rowDepth) {
          underKey = parser.currentName().equals(key);
        } else if (underKey && isValue(parser, value)) {
          return parser.currentTokenLocation().getLineNr();
        }
      }
    }
    return 0;
  }

  private static boolean isValue(JsonParser parser, String value) throws IOException {
    return parser.currentToken() == JsonToken.VALUE_NUMBER_FLOAT
        ? Double.valueOf(parser.getDoubleValue()).equals(Doubles.tryParse(value))
        : parser.currentToken().isScalarValue() && parser.getText().equals(value);
  }
}
