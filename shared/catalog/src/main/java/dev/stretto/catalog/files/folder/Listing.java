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
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Finds a table's files step by step, in order of name, leaving out hidden and empty ones. */
public final class Listing {
  private static final int MAX_DEPTH = 32;
  private static final int MANY_FILES = 200;
  private static final int PEEKED_FILES = 2_000;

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
  private final Deque<Folder> open = new ArrayDeque<>();
  private boolean linked;

  /**
   * @param fence the real path of the folder that no link may lead out of
   * @param counts by name, whether a file is part of the table
   */
  public Listing(Path table, Path fence, Predicate<String> counts) throws IOException {
    this.fence = fence;
    this.counts = counts;
    visit(table, attributes(table), Map.of());
  }

  /** Those found so far. */
  public List<Entry> entries() {
    return entries;
  }

  public boolean isComplete() {
    return open.isEmpty();
  }

  /** About how much of the table has been found, if its folders are alike. */
  public double share() {
    double share = 1;
    for (Folder folder : open) {
      share = folder.children.isEmpty() ? 1 : (folder.visited - 1 + share) / folder.children.size();
    }
    return share;
  }

  /** Looks at one more file or folder. */
  public void advance() throws IOException {
    Folder folder = open.element();
    if (folder.visited < folder.children.size()) {
      folder.visitNext();
    }
    while (!open.isEmpty() && open.element().visited == open.element().children.size()) {
      open.pop();
    }
    if (open.isEmpty() && linked) {
      refuseRepeats();
    }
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

  private void visit(Path path, BasicFileAttributes own, Map<String, Optional<String>> partition)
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
      open.push(new Folder(real, open.isEmpty() ? partition : HiveNames.within(partition, name)));
    } else if (attributes.isRegularFile() && attributes.size() > 0) {
      entries.add(new Entry(DataFile.of(real, attributes), partition));
    }
  }

  private static StrettoException logged(Path table, String format) {
    return new StrettoException(
        ErrorCode.NOT_SUPPORTED,
        table + " is a table in " + format + " format, which is not supported");
  }

  private boolean holdsData(Path folder, String name) {
    if (LOGGED.containsKey(name)) {
      throw logged(folder, LOGGED.get(name));
    }
    if (name.endsWith(".metadata.json") && folder.endsWith("metadata") && !open.isEmpty()) {
      throw logged(folder.resolve("..").normalize(), "Iceberg");
    }
    boolean data = !FileName.hidden(name) && !isNote(name) && counts.test(name);
    if (data && name.indexOf('\uFFFD') >= 0) {
      throw new StrettoException(
          ErrorCode.BAD_DATA,
          folder + "/" + name + " has a name that is not valid in this locale's encoding");
    }
    return data;
  }

  private final class Folder {
    private final List<Path> children = new ArrayList<>();
    private final Map<String, Optional<String>> partition;
    private List<Optional<BasicFileAttributes>> peeked = List.of();
    private int visited;

    Folder(Path path, Map<String, Optional<String>> partition) throws IOException {
      if (open.size() > MAX_DEPTH) {
        throw new StrettoException(
            ErrorCode.BAD_DATA, path + " is more than " + MAX_DEPTH + " folders deep");
      }
      this.partition = partition;
      for (String name : names(path)) {
        if (holdsData(path, name)) {
          children.add(path.resolve(name));
        }
      }
    }

    void visitNext() throws IOException {
      if (visited % PEEKED_FILES == 0) {
        // Nearly all of a warm table's planning is these calls, each a round trip on a network
        // drive.
        List<Path> next =
            children.subList(visited, Math.min(children.size(), visited + PEEKED_FILES));
        peeked =
            (next.size() < MANY_FILES ? next.stream() : next.parallelStream())
                .map(Listing::peek)
                .toList();
      }
      Optional<BasicFileAttributes> found = peeked.get(visited % PEEKED_FILES);
      Path child = children.get(visited++);
      try {
        visit(child, found.isPresent() ? found.get() : attributes(child), partition);
      } catch (NoSuchFileException gone) {
        // What was deleted just now is no part of the table, but a broken link is missing data.
        if (Files.exists(child, LinkOption.NOFOLLOW_LINKS)) {
          throw gone;
        }
      }
    }
  }
}
