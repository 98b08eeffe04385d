package dev.stretto.catalog.generated;

import static org.assertj.core.api.Assertions.assertThat;

import io.trino.tpch.Distributions;
import io.trino.tpch.TextPool;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TpchTextTest {
  private static final int BYTES = 1_000_000;

  @Test
  void theTextIsTheGeneratorsAndACutFileIsMadeAgain(@TempDir Path folder) throws Exception {
    String expected =
        new TextPool(BYTES, Distributions.getDefaultDistributions()).getText(0, BYTES);
    Files.writeString(folder.resolve("tpch-text-v1"), "cut short");
    assertThat(StandardCharsets.US_ASCII.decode(TpchText.cached(folder, BYTES)).toString())
        .isEqualTo(expected);
  }
}
