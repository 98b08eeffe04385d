package dev.stretto.model.message;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.EventBus;
import io.vertx.core.eventbus.MessageCodec;
import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * Teaches an event bus to carry {@link Message}s: by reference in a process, as JSON between them.
 */
public final class Bus {
  private static final String CODEC = "stretto";

  /** For the local addresses, which need no look-up in the cluster. */
  public static final DeliveryOptions LOCAL =
      new DeliveryOptions().setLocalOnly(true).setCodecName(CODEC);

  private Bus() {}

  public static void install(EventBus bus) {
    bus.registerCodec(new Codec());
    bus.codecSelector(body -> body instanceof Message ? CODEC : null);
  }

  private static final class Codec implements MessageCodec<Message, Message> {
    @Override
    public void encodeToWire(Buffer buffer, Message message) {
      try {
        byte[] json = Json.MAPPER.writeValueAsBytes(message);
        buffer.appendInt(json.length).appendBytes(json);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public Message decodeFromWire(int position, Buffer buffer) {
      int start = position + Integer.BYTES;
      try {
        return Json.MAPPER.readValue(
            buffer.getBytes(start, start + buffer.getInt(position)), Message.class);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public Message transform(Message message) {
      return message;
    }

    @Override
    public String name() {
      return CODEC;
    }

    @Override
    public byte systemCodecID() {
      return -1;
    }
  }
}
