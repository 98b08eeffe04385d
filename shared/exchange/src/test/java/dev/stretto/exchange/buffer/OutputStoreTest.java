package dev.stretto.exchange.buffer;

import static dev.stretto.exchange.TestPages.QUERY;
import static dev.stretto.exchange.TestPages.attempt;
import static dev.stretto.exchange.TestPages.page;
import static dev.stretto.exchange.TestPages.range;
import static dev.stretto.exchange.TestPages.readAll;
import static dev.stretto.exchange.TestPages.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stretto.exchange.LostOutputException;
import dev.stretto.exchange.PageReader;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.Failure;
import dev.stretto.model.id.AttemptId;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.id.StageId;
import io.vertx.core.Future;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutputStoreTest {
  private static final long PLENTY = 1L << 30;

  @TempDir Path folder;

  private OutputStore store(long memory, long spill) {
    return new OutputStore(memory, spill, () -> folder, Runnable::run);
  }

  @Test
  void keepsBucketsForAnyNumberOfReadersAndHandsPagesOverUncopied() {
    OutputStore store = store(PLENTY, 0);
    OutputBuffer buffer = store.create(attempt(0), 3, false);
    byte[] first = page(0, 5);
    buffer.add(0, first);
    buffer.add(2, page(5, 7));
    buffer.finish();

    assertThat(store.read(attempt(0), List.of(0)).next(1).await().pages().get(0)).isSameAs(first);
    assertThat(readAll(store.read(attempt(0), List.of(0, 1, 2)))).isEqualTo(range(0, 7));
    assertThat(readAll(store.read(attempt(0), List.of(1)))).isEmpty();
    assertThat(buffer.bucketRows()).containsExactly(5L, 0L, 2L);
  }

  @Test
  void aReaderMayComeBeforeTheTask() {
    OutputStore store = store(PLENTY, 0);
    Future<PageReader.Chunk> chunk = store.read(attempt(0), List.of(0)).next(1);
    OutputBuffer buffer = store.create(attempt(0), 1, false);
    assertThat(chunk.isComplete()).isFalse();
    buffer.add(0, page(0, 3));
    assertThat(values(chunk.result().pages())).isEqualTo(range(0, 3));
    assertThat(chunk.result().last()).isFalse();
  }

  @Test
  void spillsPastTheBudgetAndFreesAllOnRelease() {
    OutputStore store = store(200_000, PLENTY);
    OutputBuffer buffer = store.create(attempt(0), 1, false);
    for (int from = 0; from < 200_000; from += 10_000) {
      buffer.add(0, page(from, from + 10_000));
      assertThat(buffer.isFull()).isFalse();
    }
    buffer.finish();

    assertThat(store.memoryBytes()).isBetween(1L, 200_000L);
    assertThat(store.spilledBytes()).isEqualTo(buffer.bytes() - store.memoryBytes());
    assertThat(readAll(store.read(attempt(0), List.of(0)))).isEqualTo(range(0, 200_000));
    store.release(QUERY);
    assertThat(store.memoryBytes() + store.spilledBytes()).isZero();
    assertThat(store.queries()).isEmpty();
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void theSpillLimitCountsAllOfOneQuerysTasksAndNoOthers() {
    OutputStore store = store(0, 100_000);
    store.create(attempt(0), 1, false).add(0, page(0, 10_000));
    assertThatThrownBy(() -> store.create(attempt(1), 1, false).add(0, page(0, 10_000)))
        .extracting(thrown -> Failure.from(thrown).code())
        .isEqualTo(ErrorCode.EXCEEDED_SPILL_LIMIT);

    OutputBuffer other =
        store.create(new AttemptId(new QueryId("q_other"), new StageId(0), 0, 0), 1, false);
    other.add(0, page(0, 10_000));
    assertThat(other.spilledBytes()).isPositive();
  }

  @Test
  void aDiskThatRefusesFailsTheWriterWithTheCause() {
    OutputStore store = new OutputStore(0, PLENTY, () -> folder.resolve("missing"), Runnable::run);
    assertThatThrownBy(() -> store.create(attempt(0), 1, false).add(0, page(0, 1)))
        .hasMessageContaining("could not spill");
    store.release(attempt(0));
    assertThat(store.spilledBytes()).isZero();
  }

  @Test
  void releaseFailsReadersNowAndLater() {
    OutputStore store = store(PLENTY, 0);
    store.create(attempt(0), 1, false);
    Future<PageReader.Chunk> waiting = store.read(attempt(0), List.of(0)).next(1);
    store.release(attempt(0));

    assertThat(((LostOutputException) waiting.cause()).producer()).isEqualTo(attempt(0));
    assertThat(store.read(attempt(0), List.of(0)).next(1).cause())
        .isInstanceOf(LostOutputException.class);
    assertThat(store.queries()).isEmpty();
  }

  @Test
  void smallOutputsAndClientsNeedNoDiskBesideALargeQuery() {
    OutputStore store = store(32 << 20, PLENTY);
    OutputBuffer large = store.create(attempt(0), 1, false);
    byte[] page = page(0, 10_000);
    while (large.spilledBytes() == 0) {
      large.add(0, page);
    }
    store.create(attempt(1), 1, false).add(0, page(0, 5_000));
    OutputBuffer client = store.create(attempt(2), 1, true);
    while (!client.isFull()) {
      client.add(0, page);
    }

    assertThat(store.spilledBytes()).isEqualTo(large.spilledBytes());
    store.release(QUERY);
  }

  @Test
  void theClientsPagesFillTheBufferAndAreDroppedOnceRead() {
    OutputStore store = store(PLENTY, 0);
    OutputBuffer buffer = store.create(attempt(0), 1, true);
    buffer.add(0, page(0, 3));
    assertThat(values(buffer.inline())).isEqualTo(range(0, 3));
    byte[] large = page(0, 100_000);
    while (!buffer.isFull()) {
      buffer.add(0, large);
    }
    assertThat(buffer.inline()).isNull();

    store.read(attempt(0), List.of(0)).next(Integer.MAX_VALUE).await();

    assertThat(buffer.isFull()).isFalse();
    assertThat(buffer.inline()).isNull();
    assertThat(store.memoryBytes()).isZero();
    assertThat(store.read(attempt(0), List.of(0)).next(1).cause())
        .hasMessageContaining("delivered already");
  }
}
