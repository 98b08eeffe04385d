package dev.stretto.catalog.files.write;

import dev.stretto.catalog.View;
import dev.stretto.catalog.files.folder.HiveNames;
import dev.stretto.catalog.files.folder.JsonFiles;
import dev.stretto.catalog.files.folder.Listing;
import dev.stretto.catalog.files.folder.SchemaFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A schema's views, each a file in its private folder. */
public final class Views {
  private static final String EXTENSION = ".json";

  private final Path folder;

  public Views(Path schema) {
    this.folder = WorkArea.privateFolder(schema).resolve("views");
  }

  public List<String> names() {
    try {
      return Listing.names(folder).stream()
          .filter(name -> name.endsWith(EXTENSION))
          .map(name -> HiveNames.unescape(name.substring(0, name.length() - EXTENSION.length())))
          .toList();
    } catch (NoSuchFileException none) {
      return List.of();
    } catch (IOException e) {
      throw SchemaFolder.failure("list", folder, e);
    }
  }

  public Optional<View> find(String name) {
    return folder.toFile().exists() ? JsonFiles.read(file(name), View.class) : Optional.empty();
  }

  void put(String name, View view) throws IOException {
    Files.createDirectories(folder);
    JsonFiles.write(file(name), view);
  }

  boolean remove(String name) throws IOException {
    return Files.deleteIfExists(file(name));
  }

  private Path file(String name) {
    return folder.resolve(HiveNames.escape(name.toLowerCase(Locale.ROOT)) + EXTENSION);
  }
}
