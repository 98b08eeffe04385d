package dev.stretto.catalog.files.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import dev.stretto.catalog.files.folder.DataFile;
import dev.stretto.model.message.Json;
import dev.stretto.model.status.Version;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What reading large files whole has shown, kept on disk so that no later process does it again.
 */
final class SavedSamples {
  private static final Logger LOG = LoggerFactory.getLogger(SavedSamples.class);

  /** Changes whenever what is saved, or how it is worked out, does. */
  private static final String VERSION = "2/" + Version.CURRENT;

  /** A saved sample counts only if all of this is as it was. */
  record Basis(String version, DataFile file, TextOptions options) {}

  record Saved(Basis basis, JsonNode sample) {}

  private final Path folder;

  SavedSamples(Path cache) throws IOException {
    this.folder = Files.createDirectories(cache.resolve("text-schemas"));
  }

  <T> Optional<T> get(
      DataFile file, TextOptions options, Class<T> type, Supplier<Optional<T>> reader) {
    Basis basis = new Basis(VERSION, file, options);
    Path entry =
        folder.resolve(Hashing.sha256().hashString(file.path(), StandardCharsets.UTF_8) + ".json");
    try {
      Saved saved = Json.MAPPER.readValue(entry.toFile(), Saved.class);
      if (basis.equals(saved.basis())) {
        return Optional.of(Json.MAPPER.treeToValue(saved.sample(), type));
      }
    } catch (IOException absentOrDamaged) {
      LOG.trace("Nothing is saved of {}", file.path(), absentOrDamaged);
    }
    Optional<T> sample = reader.get();
    file.requireUnchanged();
    sample.ifPresent(found -> save(entry, new Saved(basis, Json.MAPPER.valueToTree(found))));
    return sample;
  }

  private void save(Path entry, Saved saved) {
    try {
      // A temporary file is readable by its owner alone, as column names should be.
      Path draft = Files.createTempFile(folder, null, null);
      Json.MAPPER.writeValue(draft.toFile(), saved);
      Files.move(draft, entry, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      LOG.debug("Cannot save {}", entry, e);
    }
  }
}
