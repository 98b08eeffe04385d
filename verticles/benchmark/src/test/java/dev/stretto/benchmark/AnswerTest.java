package dev.stretto.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.benchmark.Answer.Cell;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class AnswerTest {
  @Test
  void rowOrderAndRoundingToAnotherScaleAreNoDifference() {
    assertThat(
            column(new BigDecimal("25.52"), null).differenceFrom(column(null, 25.522005853257337)))
        .isEmpty();
  }

  @Test
  void oneCentAtTheSameScaleIsADifference() {
    assertThat(column(new BigDecimal("25.52")).differenceFrom(column(new BigDecimal("25.53"))))
        .contains("[25.52], expected [25.53]");
  }

  @Test
  void aDoubledRowIsADifference() {
    assertThat(column("a", "a").differenceFrom(column("a"))).contains("2 rows, expected 1");
  }

  private static Answer column(Object... values) {
    return new Answer(Arrays.stream(values).map(value -> List.of(Cell.of(value))).toList());
  }
}
