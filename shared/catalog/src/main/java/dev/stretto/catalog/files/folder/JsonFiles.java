package dev.stretto.catalog.files.folder;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.message.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Optional;

/** The small JSON files that stand beside data. Each has a {@code version}. */
public final class JsonFiles {
  public static final String DRAFT = ".stretto-draft";
  private static final int VERSION = 1;

  private JsonFiles() {}

  public static <T> Optional<T> read(Path file, Class<T> type) {
    if (!file.toFile().exists()) {
      return Optional.empty();
    }
    try (InputStream in = Files.newInputStream(file, LinkOption.NOFOLLOW_LINKS)) {
      JsonNode json = Json.MAPPER.readTree(in);
      if (!(json instanceof ObjectNode fields) || json.path("version").asInt() != VERSION) {
        throw new StrettoException(
            ErrorCode.BAD_DATA,
            "File "
                + file
                + " must hold an object with \"version\": "
                + VERSION
                + ", the only format that this release reads");
      }
      return Optional.of(Json.MAPPER.treeToValue(fields.without("version"), type));
    } catch (NoSuchFileException deleted) {
      return Optional.empty();
    } catch (JsonProcessingException e) {
      throw new StrettoException(
          ErrorCode.BAD_DATA, "File " + file + " is not valid: " + e.getOriginalMessage());
    } catch (IOException e) {
      throw SchemaFolder.failure("read", file, e);
    }
  }

  /** Replaces the file all at once, durably. Callers take turns. */
  public static void write(Path file, Record content) throws IOException {
    ObjectNode json = Json.MAPPER.createObjectNode().put("version", VERSION);
    json.setAll(Json.MAPPER.<ObjectNode>valueToTree(content));
    Path draft = file.resolveSibling(DRAFT);
    Files.deleteIfExists(draft);
    Files.write(
        draft,
        Json.MAPPER.writeValueAsBytes(json),
        StandardOpenOption.CREATE_NEW,
        StandardOpenOption.SYNC);
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    sync(file.resolve("..").normalize());
  }

  /** Waits until a file's bytes, or a folder's entries, are on the disk. */
  public static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    }
  }
}
