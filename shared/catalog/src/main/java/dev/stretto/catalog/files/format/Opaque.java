package dev.stretto.catalog.files.format;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.stretto.model.message.Json;
import java.io.UncheckedIOException;

/** Packs records into the strings that handles and splits carry between nodes. */
public final class Opaque {
  private Opaque() {}

  public static String write(Record value) {
    try {
      return Json.MAPPER.writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static <T> T read(String text, Class<T> type) {
    try {
      return Json.MAPPER.readValue(text, type);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
