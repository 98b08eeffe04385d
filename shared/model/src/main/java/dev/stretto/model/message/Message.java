package dev.stretto.model.message;

import com.fasterxml.jackson.annotation.JsonTypeInfo;

/** Anything that travels on the event bus between Stretto's own verticles. Always immutable. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
public sealed interface Message
    permits WorkerCommand,
        WorkerEvent,
        ClusterEvent,
        Planning,
        Scheduling,
        Dispatching,
        Message.Ack {
  /** The reply that says only that a message arrived. */
  record Ack() implements Message {}
}
