package dev.stretto.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.MappingIterator;
import dev.stretto.launcher.client.Result;
import dev.stretto.model.message.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs each file of cases in src/test/resources/conformance. */
class ConformanceTest {
  @TestFactory
  Stream<DynamicTest> onOneServer() throws IOException {
    return tests(sql -> TestCluster.server().query(sql, TestCluster.session()));
  }

  @TestFactory
  Stream<DynamicTest> asManyTasksOnTwoWorkers() throws IOException {
    return tests(sql -> TestCluster.twoWorkers().query(sql, TestCluster.distributedSession()));
  }

  private static Stream<DynamicTest> tests(Function<String, Result> server) throws IOException {
    return Files.list(Path.of("src/test/resources/conformance"))
        .sorted()
        .map(
            file ->
                DynamicTest.dynamicTest(
                    file.getFileName().toString(),
                    () -> {
                      try (MappingIterator<ConformanceCase> cases =
                          Json.MAPPER.readerFor(ConformanceCase.class).readValues(file.toFile())) {
                        assertThat(
                                cases.readAll().stream()
                                    .flatMap(
                                        one ->
                                            one
                                                .fault(server)
                                                .map(fault -> "\n" + one.sql() + "\n  " + fault)
                                                .stream()))
                            .isEmpty();
                      }
                    }));
  }
}
