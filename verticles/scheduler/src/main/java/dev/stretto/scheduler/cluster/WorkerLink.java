package dev.stretto.scheduler.cluster;

import dev.stretto.model.id.NodeId;
import dev.stretto.model.message.WorkerCommand;
import io.vertx.core.Future;

/** The way to the workers. */
public interface WorkerLink {
  /** Sends once. The future succeeds on an acknowledgement, and fails soon if there is none. */
  Future<Void> send(NodeId worker, WorkerCommand command);
}
