package dev.stretto.catalog.files.write;

import dev.stretto.catalog.files.folder.JsonFiles;
import dev.stretto.catalog.files.folder.Listing;
import dev.stretto.catalog.files.format.Opaque;
import dev.stretto.catalog.files.parquet.Concatenation;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.table.WriteHandle;
import dev.stretto.model.table.Written;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Moves the files of the attempts that count into a table. Runs under the schema's lock. */
record Commit(WorkArea area, WriteHandle write, List<Written> staged, Path table) {
  void create() throws IOException {
    Target target = Target.of(write);
    Manifest manifest = Manifest.first(write.columns(), target.partitionedBy()).next();
    // Other programs learn an empty table's columns from a file with no rows.
    boolean empty = staged.stream().allMatch(written -> written.rows() == 0);
    Path draft = draft(empty ? staged.stream().limit(1).toList() : withRows(), manifest, false);
    manifest.write(draft);
    Files.move(draft, table, StandardCopyOption.ATOMIC_MOVE);
    JsonFiles.sync(table.resolve("..").normalize());
  }

  void insert() throws IOException {
    Target target = Target.of(write);
    Optional<Manifest> found = Manifest.read(table);
    boolean same =
        target.tableId() == null
            ? found.map(manifest -> manifest.columns().isEmpty()).orElse(Files.isDirectory(table))
            : found.map(manifest -> manifest.id().equals(target.tableId())).orElse(false);
    if (!same
        || !found
            .map(Manifest::columns)
            .filter(columns -> !columns.isEmpty())
            .orElse(write.columns())
            .equals(write.columns())) {
      throw new StrettoException(
          ErrorCode.NOT_FOUND, "Table '" + write.table() + "' was dropped during the insert");
    }
    Manifest before = found.orElseGet(() -> Manifest.first(List.of(), List.of()));
    if (found.isEmpty()) {
      before.write(table);
    }
    area.rollBack(table);
    publish(before.next());
  }

  /**
   * Other programs do not read the manifest, so an insert is one rename for each partition, and one
   * in all wherever it can be. That rename is then the commit, and the manifest counts it
   * beforehand.
   */
  private void publish(Manifest manifest) throws IOException {
    Path draft = draft(withRows(), manifest, true);
    List<Path> arrivals = arrivals(draft, Path.of(""));
    if (arrivals.size() == 1) {
      manifest.write(table);
      moveIn(draft, arrivals);
    } else {
      area.touching(Target.of(write).write(), table);
      moveIn(draft, arrivals);
      manifest.write(table);
    }
  }

  /** The fewest files and folders whose renaming brings the draft into the table. */
  private List<Path> arrivals(Path draft, Path folder) throws IOException {
    List<Path> arrivals = new ArrayList<>();
    for (String name : Listing.names(draft.resolve(folder))) {
      Path entry = folder.resolve(name);
      if (Files.isDirectory(table.resolve(entry), LinkOption.NOFOLLOW_LINKS)) {
        arrivals.addAll(arrivals(draft, entry));
      } else if (Files.exists(table.resolve(entry), LinkOption.NOFOLLOW_LINKS)) {
        throw new FileAlreadyExistsException(table.resolve(entry).toString());
      } else {
        arrivals.add(entry);
      }
    }
    return arrivals;
  }

  private void moveIn(Path draft, List<Path> arrivals) throws IOException {
    Set<Path> folders = new HashSet<>();
    for (Path entry : arrivals) {
      Files.move(draft.resolve(entry), table.resolve(entry), StandardCopyOption.ATOMIC_MOVE);
      folders.add(table.resolve(entry).resolveSibling("."));
    }
    sync(folders);
  }

  private List<Written> withRows() {
    return staged.stream().filter(written -> written.rows() > 0).toList();
  }

  /** Lays the files out as the table will have them; if {@code joined}, each partition's as one. */
  private Path draft(List<Written> attempts, Manifest manifest, boolean joined) throws IOException {
    Path source = area.folder(Target.of(write).write());
    Path draft = Files.createDirectory(source.resolve("draft"));
    Map<String, List<Path>> partitions = new LinkedHashMap<>();
    for (Written attempt : attempts) {
      for (StagedFiles.Staged file :
          Opaque.read(attempt.state(), StagedFiles.Report.class).files()) {
        partitions
            .computeIfAbsent(file.partition(), unseen -> new ArrayList<>())
            .add(source.resolve(file.path()));
      }
    }
    PartitionFolders spellings = new PartitionFolders(table);
    int number = 0;
    for (Map.Entry<String, List<Path>> partition : partitions.entrySet()) {
      Path folder = Files.createDirectories(draft.resolve(spellings.respell(partition.getKey())));
      List<Path> files = partition.getValue();
      if (joined) {
        Concatenation.intoFirst(files);
        files = files.subList(0, 1);
      }
      for (Path file : files) {
        Files.move(
            file, folder.resolve(manifest.fileName(number++)), StandardCopyOption.ATOMIC_MOVE);
      }
    }
    try (Stream<Path> entries = Files.walk(draft)) {
      sync(entries.filter(Files::isDirectory).toList());
    }
    return draft;
  }

  private static void sync(Collection<Path> folders) throws IOException {
    for (Path folder : folders) {
      JsonFiles.sync(folder);
    }
  }
}
