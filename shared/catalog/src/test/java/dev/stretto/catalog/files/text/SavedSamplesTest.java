package dev.stretto.catalog.files.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.catalog.files.folder.DataFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SavedSamplesTest {
  private static final TextOptions NONE = TextOptions.NONE;

  @TempDir Path folder;

  private DataFile write(String name, String text) throws IOException {
    Path file = Files.writeString(folder.resolve(name), text);
    return new DataFile(
        file.toString(),
        Files.size(file),
        Files.getLastModifiedTime(file).to(TimeUnit.MICROSECONDS));
  }

  private <T> void assertSaved(DataFile file, Class<T> type, Optional<T> sample)
      throws IOException {
    new SavedSamples(folder).get(file, NONE, type, () -> sample);
    assertThat(new SavedSamples(folder).get(file, NONE, type, Optional::empty).orElseThrow())
        .usingRecursiveComparison()
        .ignoringFieldsMatchingRegexes(".*(counted|judged)")
        .isEqualTo(sample.orElseThrow());
  }

  @Test
  void aCsvSampleComesBackUntilItsFileChanges() throws IOException {
    DataFile file = write("t.csv", "z;n;d\n007;1,5;01/02/2024\n;;\nx;NA;\n");
    assertSaved(file, CsvSample.class, CsvSample.of(file, TextBytes.head(file, 1000, true), NONE));
    assertThat(
            new SavedSamples(folder)
                .get(write("t.csv", "a\n"), NONE, CsvSample.class, Optional::empty))
        .isEmpty();
  }

  @Test
  void aJsonSampleComesBack() throws IOException {
    DataFile file =
        write("t.json", "[{\"z\": [{\"b\": 1.5}], \"a\": \"x\", \"m\": 1}, {\"m\": {}}]");
    assertSaved(file, JsonSample.class, JsonSample.of(file, TextBytes.head(file, 1000, true)));
  }
}
