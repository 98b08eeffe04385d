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
  private static final int MANY_FILES = 200;

  /** In these tables a log says which files count, so reading them all would give wrong rows. */
  private static final Map<String, String> LOGGED =
      Map.of("_delta_log", "Delta Lake", ".hoodie", "Hudi");

  private static final List<String> NOTES =
      List.of("README", "README.txt", "LICENSE", "LICENSE.txt", "Thumbs.db", "desktop.ini");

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
    listing.visit(table, attributes(table), Map.of(), 0);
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

  /** What people and file browsers leave among data. */
  private static boolean isNote(String name) {
    return name.endsWith(".md") || NOTES.stream().anyMatch(name::equalsIgnoreCase);
  }

  private void refuseRepeats() {
    Set<DataFile> seen = new HashSet<>();
    for (Entry entry : entries) {
      if (!seen.add(entry.file())) {
        throw entry.file().bad("is in its table twice, through a link");
      }
    }
  }

  private static BasicFileAttributes attributes(Path path) throws IOException {
    return Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
  }

  /** Empty if they cannot be read, which is reported when the file's turn comes. */
  private static Optional<BasicFileAttributes> peek(Path path) {
    try {
      return Optional.of(attributes(path));
    } catch (IOException later) {
      return Optional.empty();
    }
  }

  private void visit(
      Path path, BasicFileAttributes own, Map<String, Optional<String>> partition, int depth)
      throws IOException {
    BasicFileAttributes attributes = own;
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
    List<Path> children = new ArrayList<>();
    for (String name : names(folder)) {
      if (holdsData(folder, name)) {
        children.add(folder.resolve(name));
      }
    }
    // Nearly all of a warm table's planning is these calls, each a round trip on a network drive.
    List<Optional<BasicFileAttributes>> found =
        (children.size() < MANY_FILES ? children.stream() : children.parallelStream())
            .map(Listing::peek)
            .toList();
    for (int i = 0; i < children.size(); i++) {
      Path child = children.get(i);
      try {
        visit(
            child,
            found.get(i).isPresent() ? found.get(i).get() : attributes(child),
            partition,
            depth + 1);
      } catch (NoSuchFileException gone) {
        // What was deleted just now is no part of the table, but a broken link is missing data.
        if (Files.exists(child, LinkOption.NOFOLLOW_LINKS)) {
          throw gone;
        }
      }
    }
  }

  private boolean holdsData(Path folder, String name) {
    if (LOGGED.containsKey(name)) {
      throw new StrettoException(
          ErrorCode.NOT_SUPPORTED,
          folder + " is a " + LOGGED.get(name) + " table, which is not supported");
    }
    boolean data = !FileName.hidden(name) && !isNote(name) && counts.test(name);
    if (data && name.indexOf('\uFFFD') >= 0) {
      throw new StrettoException(
          ErrorCode.BAD_DATA,
          folder + "/" + name + " has a name that is not valid in this locale's encoding");
    }
    return data;
  }
}
