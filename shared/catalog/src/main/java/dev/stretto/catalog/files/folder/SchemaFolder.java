package dev.stretto.catalog.files.folder;

import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A schema's folder as it is now. Names from SQL are only ever compared with what it holds, never
 * made into paths.
 *
 * @param path real, with no link in it
 */
public record SchemaFolder(Path path, List<String> names) {
  public static SchemaFolder list(String folder) {
    try {
      Path path = Path.of(folder).toRealPath();
      return new SchemaFolder(path, Listing.names(path));
    } catch (NoSuchFileException | NotDirectoryException missing) {
      throw new StrettoException(ErrorCode.NOT_FOUND, "There is no folder " + folder);
    } catch (IOException e) {
      throw failure("list", folder, e);
    }
  }

  public static StrettoException failure(String verb, Object path, IOException cause) {
    return new StrettoException(
        ErrorCode.BAD_DATA, "Cannot " + verb + " " + path + ": " + cause, cause);
  }

  /** Files that would share a name keep their extensions. */
  public List<String> tables() {
    return names.stream()
        .filter(this::isTable)
        .collect(Collectors.groupingBy(name -> fold(FileName.of(name).stem())))
        .entrySet()
        .stream()
        .flatMap(
            same ->
                same.getValue().size() == 1
                    ? Stream.of(same.getKey())
                    : same.getValue().stream().map(SchemaFolder::fold))
        .distinct()
        .sorted()
        .toList();
  }

  /** The file or folder of this name, in any case, with or without its extensions. */
  public Optional<Path> find(String table) {
    String wanted = fold(table);
    List<String> near =
        names.stream().filter(name -> fold(name).startsWith(wanted) && isTable(name)).toList();
    List<String> found = near.stream().filter(name -> fold(name).equals(wanted)).toList();
    if (found.isEmpty()) {
      found = near.stream().filter(name -> fold(FileName.of(name).stem()).equals(wanted)).toList();
    }
    if (found.size() > 1) {
      throw new StrettoException(
          ErrorCode.BAD_DATA,
          "Table '%s' could be %s in %s. Quote the whole file name, or rename one."
              .formatted(table, String.join(" or ", found), path));
    }
    return found.stream().findFirst().map(path::resolve);
  }

  /** The file that holds a text table's options, whether or not there is one. */
  public Path options(Path table) {
    return path.resolve("_" + FileName.of(table.toString()).stem() + ".options.json");
  }

  private boolean isTable(String name) {
    return !FileName.hidden(name)
        && (FileName.of(name).format() != null
            || Files.isDirectory(path.resolve(name))
            || startsAsParquet(path.resolve(name)));
  }

  private static boolean startsAsParquet(Path file) {
    if (!Files.isRegularFile(file)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file)) {
      return new String(in.readNBytes(4), StandardCharsets.US_ASCII).equals("PAR1");
    } catch (IOException unreadable) {
      return false;
    }
  }

  private static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
