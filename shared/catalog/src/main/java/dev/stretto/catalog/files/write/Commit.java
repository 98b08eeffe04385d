package dev.stretto.catalog.files.write;

import dev.stretto.catalog.files.folder.JsonFiles;
import dev.stretto.catalog.files.format.Opaque;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.table.WriteHandle;
import dev.stretto.model.table.Written;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Moves the files of the attempts that count into a table. Runs under the schema's lock. */
record Commit(WorkArea area, WriteHandle write, List<Written> staged, Path table) {
  void create() throws IOException {
    Target target = Target.of(write);
    Manifest manifest = Manifest.first(write.columns(), target.partitionedBy()).next();
    Path draft = Files.createDirectory(area.folder(target.write()).resolve("draft"));
    // Other programs learn an empty table's columns from a file with no rows.
    boolean empty = staged.stream().allMatch(written -> written.rows() == 0);
    move(empty ? staged.stream().limit(1).toList() : withRows(), draft, manifest);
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
    area.touching(target.write(), table);
    move(withRows(), table, before.next());
    before.next().write(table);
  }

  private List<Written> withRows() {
    return staged.stream().filter(written -> written.rows() > 0).toList();
  }

  private void move(List<Written> attempts, Path destination, Manifest manifest)
      throws IOException {
    Path source = area.folder(Target.of(write).write());
    Set<Path> folders = new HashSet<>();
    int number = 0;
    for (Written attempt : attempts) {
      for (StagedFiles.Staged file :
          Opaque.read(attempt.state(), StagedFiles.Report.class).files()) {
        Path folder = destination;
        for (Path level : Path.of(file.partition())) {
          folder = folder.resolve(level);
          if (folders.add(folder) && !Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
            Files.createDirectory(folder);
          }
        }
        Files.move(
            source.resolve(file.path()),
            folder.resolve(manifest.fileName(number++)),
            StandardCopyOption.ATOMIC_MOVE);
      }
    }
    for (Path folder : folders) {
      JsonFiles.sync(folder);
    }
  }
}
