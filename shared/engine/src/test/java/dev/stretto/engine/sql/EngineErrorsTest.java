package dev.stretto.engine.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.Failure;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class EngineErrorsTest {
  @Test
  void tellsMemoryFromDisk() {
    assertThat(translate("Out of Memory Error: failed to allocate data of size 16.0 MiB").code())
        .isEqualTo(ErrorCode.EXCEEDED_LOCAL_MEMORY_LIMIT);
    assertThat(
            translate("Out of Memory Error: failed to offload data block of size 256.0 KiB").code())
        .isEqualTo(ErrorCode.EXCEEDED_SPILL_LIMIT);
    assertThat(
            translate("IO Error: Could not write file \"/spill/1.tmp\": No space left on device")
                .code())
        .isEqualTo(ErrorCode.EXCEEDED_SPILL_LIMIT);
  }

  @Test
  void keepsAFilesName() {
    assertThat(
            translate("Invalid Input Error: No magic bytes found at end of file '/data/a.parquet'"))
        .isEqualTo(Failure.of(ErrorCode.BAD_DATA, "Cannot read or write file /data/a.parquet"));
  }

  @Test
  void ignoresTheStatementThatDuckDbQuotes() {
    String quoted =
        "\n\nLINE 1: SELECT CAST('<stretto:DIVISION_BY_ZERO:Division by zero:stretto>' AS INTEGER)";
    assertThat(
            translate(
                "Out of Range Error: Overflow in addition of INT32 (2147483647 + 1)!" + quoted))
        .isEqualTo(
            Failure.of(
                ErrorCode.NUMERIC_VALUE_OUT_OF_RANGE, "integer addition overflow: 2147483647 + 1"));
    assertThat(translate("Binder Error: no such column" + quoted).message())
        .doesNotContain("SELECT", "Binder");
  }

  private static Failure translate(String message) {
    return EngineErrors.translate(new SQLException(message));
  }
}
