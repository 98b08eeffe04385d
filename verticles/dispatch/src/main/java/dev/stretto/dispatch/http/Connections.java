package dev.stretto.dispatch.http;

import io.vertx.core.http.HttpConnection;
import io.vertx.core.net.impl.ConnectionBase;

/** What Vert.x's own interface cannot do with a connection. */
public final class Connections {
  private Connections() {}

  /**
   * Closes now. An ordinary close first waits for unsent data, which a stalled client never takes.
   */
  public static void cut(HttpConnection connection) {
    ((ConnectionBase) connection).channelHandlerContext().close();
  }
}
