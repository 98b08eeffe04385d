package dev.stretto.engine.instance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpillFolderTest {
  @TempDir Path parent;

  /** Holds a folder until it is killed. */
  public static void main(String[] args) throws IOException {
    try (SpillFolder folder = SpillFolder.create(Path.of(args[0]))) {
      System.out.println(Files.writeString(folder.path().resolve("rows"), "rows"));
      System.in.read();
    }
  }

  @Test
  void isPrivateAndGoneAfterClosing() throws IOException {
    try (SpillFolder first = SpillFolder.create(parent);
        SpillFolder second = SpillFolder.create(parent)) {
      assertThat(first.path()).isDirectory().isNotEqualTo(second.path());
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(first.path())))
          .isEqualTo("rwx------");
    }
    assertThat(parent).isEmptyDirectory();
  }

  @Test
  void aStartClearsACrashedProcessesFilesButNotALiveOnes() throws Exception {
    Path unrelated = Files.createDirectory(parent.resolve("stretto-spill-notes"));
    Process other =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                SpillFolderTest.class.getName(),
                parent.toString())
            .start();
    try {
      Path file = Path.of(other.inputReader().readLine());
      SpillFolder.create(parent).close();
      assertThat(file).exists();

      other.toHandle().destroyForcibly();
      other.waitFor();
      assertThat(file).exists();
      SpillFolder.create(parent).close();
      assertThat(file.getParent()).doesNotExist();
      assertThat(unrelated).exists();
    } finally {
      other.destroyForcibly();
    }
  }
}
