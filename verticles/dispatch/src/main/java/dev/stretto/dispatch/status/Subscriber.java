package dev.stretto.dispatch.status;

import dev.stretto.dispatch.access.Caller;
import io.vertx.core.Future;

/** A client outside the cluster that reads events. It is cut off if it falls too far behind. */
final class Subscriber {
  private static final long MAX_UNSENT_CHARACTERS = 8 << 20;

  /** One way of reaching a client. */
  interface Channel {
    /** Succeeds once the text has left this process. */
    Future<Void> send(String text);

    /** Closes at once, dropping what is unsent. */
    void cut();
  }

  final Caller caller;
  private final Channel channel;
  private long unsent;
  private boolean cut;

  Subscriber(Caller caller, Channel channel) {
    this.caller = caller;
    this.channel = channel;
  }

  void send(String text) {
    if (cut) {
      return;
    }
    if (unsent > MAX_UNSENT_CHARACTERS) {
      cut = true;
      channel.cut();
      return;
    }
    int length = text.length();
    unsent += length;
    channel.send(text).onComplete(sent -> unsent -= length);
  }
}
