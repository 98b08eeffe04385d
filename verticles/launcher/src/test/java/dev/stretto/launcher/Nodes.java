package dev.stretto.launcher;

import dev.stretto.model.message.Addresses;
import dev.stretto.model.message.Bus;
import dev.stretto.model.message.Dispatching.DescribeRuntime;
import dev.stretto.model.message.Dispatching.RuntimeSnapshot;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.eventbus.MessageConsumer;
import java.util.concurrent.TimeUnit;

/** Waits for a coordinator in this process to know its workers. */
final class Nodes {
  private Nodes() {}

  static void awaitWorkers(Vertx coordinator, int count) {
    Promise<Void> enough = Promise.promise();
    Runnable recount =
        () ->
            coordinator
                .eventBus()
                .<RuntimeSnapshot>request(
                    Addresses.DISPATCH, new DescribeRuntime("test"), Bus.LOCAL)
                .onSuccess(
                    reply -> {
                      if (reply.body().workers().size() >= count) {
                        enough.tryComplete();
                      }
                    });
    MessageConsumer<Object> changes =
        coordinator.eventBus().consumer(Addresses.NODE_STATUS, change -> recount.run());
    changes.completion().onSuccess(listening -> recount.run());
    enough.future().timeout(60, TimeUnit.SECONDS).await();
    changes.unregister().await();
  }
}
