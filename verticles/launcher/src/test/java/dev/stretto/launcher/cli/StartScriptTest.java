package dev.stretto.launcher.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs bin/stretto as it is in the archive, through a link, on a "java" that prints its flags. */
class StartScriptTest {
  @TempDir private Path folder;
  private Path jar;
  private Path jre;
  private Path link;

  @BeforeEach
  void unpack() throws IOException {
    Path bin = Files.createDirectories(folder.resolve("un packed/bin"));
    Path script = Files.copy(Path.of("../../bin/stretto"), bin.resolve("stretto"));
    link = Files.createSymbolicLink(folder.resolve("link"), script);
    jar = Files.createFile(bin.resolveSibling("stretto.jar"));
    jre = Files.createDirectories(folder.resolve("a jre/bin")).getParent();
    Files.setPosixFilePermissions(
        Files.writeString(jre.resolve("bin/java"), "#!/bin/sh\nprintf '%s\\n' \"$@\"\n"),
        PosixFilePermissions.fromString("rwx------"));
  }

  @ParameterizedTest
  @CsvSource({
    "--memory 4GB --slots 2, -Xmx1024m",
    "--memory=4GB --slots=2, -Xmx1024m",
    "--memory 4294967296B, -Xmx1024m",
    "--memory 512MB, -Xmx192m",
    "--set worker.memory=8gb --slots 2, -Xmx2048m",
    "--memory 4GB --set=worker.memory=8GB, -Xmx1024m",
    "--conf=node.yaml --slots 2, -Xmx1536m",
    "--slots 2, -XX:MaxRAMPercentage=12.5"
  })
  void theHeapIsAQuarterOfTheMemory(String flags, String heap) throws IOException {
    Files.writeString(
        folder.resolve("node.yaml"),
        "worker:\r\n  buffer_memory: 1GB\r\n  # memory: 2GB\r\n  memory: 6GB\r\n");
    assertThat(run("worker " + flags)).contains(heap, jar.toRealPath().toString());
  }

  @Test
  void classesAreSavedOnceForEachJarEvenAnOlderOne() throws IOException {
    String preparing = "Preparing for quick starts; this happens once";
    assertThat(run("server")).contains(preparing);
    assertThat(run("server")).doesNotContain(preparing);
    Files.setLastModifiedTime(jar, FileTime.from(Instant.parse("2020-01-01T00:00:00Z")));
    assertThat(run("server")).contains(preparing);
  }

  @Test
  void aJavaThatIsTooOldIsNamed() throws IOException {
    Files.writeString(jre.resolve("release"), "JAVA_VERSION=\"11.0.2\"\n");
    assertThat(run("server")).singleElement().asString().contains("Java 17 or later", "a jre");
  }

  private List<String> run(String arguments) throws IOException {
    ProcessBuilder script =
        new ProcessBuilder("bash", link.toString())
            .directory(folder.toFile())
            .redirectErrorStream(true);
    script.command().addAll(List.of(arguments.split(" ")));
    script
        .environment()
        .putAll(Map.of("JAVA_HOME", jre.toString(), "XDG_CACHE_HOME", folder.toString()));
    try (BufferedReader output = script.start().inputReader(StandardCharsets.UTF_8)) {
      return output.lines().toList();
    }
  }
}
