package dev.stretto.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.MappingIterator;
import dev.stretto.model.message.Json;
import java.io.File;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** Runs cases that were recorded from Presto in a zone with daylight saving. */
class SessionTimeZoneTest {
  @Test
  void datesAndTimesFollowTheClientsZone() throws IOException {
    var session = TestCluster.session().timeZone("America/New_York");
    try (MappingIterator<ConformanceCase> cases =
        Json.MAPPER
            .readerFor(ConformanceCase.class)
            .readValues(new File("src/test/resources/new-york.jsonl"))) {
      assertThat(cases.readAll())
          .isNotEmpty()
          .allSatisfy(
              one ->
                  assertThat(one.fault(sql -> TestCluster.server().query(sql, session)))
                      .as(one.sql())
                      .isEmpty());
    }
  }
}
