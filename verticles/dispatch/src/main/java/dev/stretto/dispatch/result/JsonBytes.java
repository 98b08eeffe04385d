package dev.stretto.dispatch.result;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;

/** JSON written token by token, which needs no warming up as data binding does. */
public final class JsonBytes {
  private static final JsonFactory FACTORY =
      new JsonFactoryBuilder()
          .rootValueSeparator(",")
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .disable(StreamWriteFeature.AUTO_CLOSE_CONTENT)
          .build();

  public interface Content {
    void writeTo(JsonGenerator json) throws IOException;
  }

  private JsonBytes() {}

  /** Values at the top level get commas between them, and what is left open stays open. */
  public static byte[] of(Content content) {
    ByteArrayBuilder bytes = new ByteArrayBuilder();
    try (JsonGenerator json = FACTORY.createGenerator(bytes)) {
      content.writeTo(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}
