package dev.stretto.catalog.files.folder;

import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Finds a table's files, in order of name, leaving out hidden and empty ones. */
public final class Listing {
  private static final int MAX_DEPTH = 32;

  /** In these tables a log says which files count, so reading them all would give wrong rows. */
  private static final Map<String, String> LOGGED =
      Map.of("_delta_log", "Delta Lake", ".hoodie", "Hudi");

  /** A file, with the values that its folders give. An empty value is NULL. */
  public record Entry(DataFile file, Map<String, Optional<String>> partition) {}

  private final Path fence;
  private final Predicate<String> counts;
  private final List<Entry> entries = new ArrayList<>();
  private final Set<Path> linkedFolders = new HashSet<>();
  private boolean linked;

  private Listing(Path fence, Predicate<String> counts) {
    this.fence = fence;
    this.counts = counts;
  }

  /**
   * @param fence the real path of the folder that no link may lead out of
   * @param counts by name, whether a file is part of the table
   */
  public static List<Entry> of(Path table, Path fence, Predicate<String> counts)
      throws IOException {
    Listing listing = new Listing(fence, counts);
    listing.visit(table, Map.of(), 0);
    if (listing.linked) {
      listing.refuseRepeats();
    }
    return listing.entries;
  }

  public static List<String> names(Path folder) throws IOException {
    List<String> names = new ArrayList<>();
    try (DirectoryStream<Path> children = Files.newDirectoryStream(folder)) {
      children.forEach(child -> names.add(child.getFileName().toString()));
    }
    Collections.sort(names);
    return names;
  }

  /** The real path, which must be inside the fence. */
  public static Path follow(Path link, Path fence) throws IOException {
    Path target = link.toRealPath();
    if (!target.startsWith(fence)) {
      throw new StrettoException(
          ErrorCode.PERMISSION_DENIED,
          link
              + " is a link that leads out of "
              + fence
              + ". Give its target's folder a schema of its own.");
    }
    return target;
  }

  private void refuseRepeats() {
    Set<DataFile> seen = new HashSet<>();
    for (Entry entry : entries) {
      if (!seen.add(entry.file())) {
        throw entry.file().bad("is in its table twice, through a link");
      }
    }
  }

  private void visit(Path path, Map<String, Optional<String>> partition, int depth)
      throws IOException {
    BasicFileAttributes attributes =
        Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
    Path real = path;
    if (attributes.isSymbolicLink()) {
      real = follow(path, fence);
      linked = true;
      attributes = Files.readAttributes(real, BasicFileAttributes.class);
      if (attributes.isDirectory() && !linkedFolders.add(real)) {
        throw new StrettoException(
            ErrorCode.BAD_DATA, path + " is a link to a folder that the table already holds");
      }
    }
    if (attributes.isDirectory()) {
      String name = path.getFileName().toString();
      visitFolder(real, depth == 0 ? partition : HiveNames.within(partition, name), depth);
    } else if (attributes.isRegularFile() && attributes.size() > 0) {
      entries.add(new Entry(DataFile.of(real, attributes), partition));
    }
  }

  private void visitFolder(Path folder, Map<String, Optional<String>> partition, int depth)
      throws IOException {
    if (depth > MAX_DEPTH) {
      throw new StrettoException(
          ErrorCode.BAD_DATA, folder + " is more than " + MAX_DEPTH + " folders deep");
    }
    for (String name : names(folder)) {
      if (LOGGED.containsKey(name)) {
        throw new StrettoException(
            ErrorCode.NOT_SUPPORTED,
            folder + " is a " + LOGGED.get(name) + " table, which is not supported");
      }
      if (!FileName.hidden(name) && !name.endsWith(".md") && counts.test(name)) {
        if (name.indexOf('\uFFFD') >= 0) {
          throw new StrettoException(
              ErrorCode.BAD_DATA,
              folder + "/" + name + " has a name that is not valid in this locale's encoding");
        }
        try {
          visit(folder.resolve(name), partition, depth + 1);
        } catch (NoSuchFileException gone) {
          // What was deleted just now is no part of the table, but a broken link is missing data.
          if (Files.exists(folder.resolve(name), LinkOption.NOFOLLOW_LINKS)) {
            throw gone;
          }
        }
      }
    }
  }
}
