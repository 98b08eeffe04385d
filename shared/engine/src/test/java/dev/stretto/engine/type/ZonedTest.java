package dev.stretto.engine.type;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ZonedTest {
  @Test
  void everyZoneComesBackFromItsKey() {
    Stream.concat(
            ZoneId.getAvailableZoneIds().stream().map(ZoneId::of),
            Stream.of(ZoneOffset.MIN, ZoneOffset.MAX, ZoneOffset.of("+05:45")))
        .forEach(zone -> assertThat(Zoned.zoneOf(Zoned.keyOf(zone))).isEqualTo(zone));
  }
}
