package dev.stretto.dispatch.http;

import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.settings.ByteSize;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.handler.HttpException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;

/** Reads a request's body as text, whatever content type the client gave it. */
public final class RequestText {
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private RequestText() {}

  /** Fails as soon as the body is known to pass the limit; the rest of it is thrown away. */
  public static Future<String> read(HttpServerRequest request, ByteSize limit) {
    Promise<Buffer> whole = Promise.promise();
    Buffer body = Buffer.buffer();
    request.handler(
        part -> {
          if (body.length() + part.length() > limit.bytes()) {
            whole.tryFail(
                new StrettoException(
                    ErrorCode.QUERY_TEXT_TOO_LARGE,
                    "The request's text is larger than the limit of " + limit));
          } else if (!whole.future().isComplete()) {
            body.appendBuffer(part);
          }
        });
    request.endHandler(end -> whole.tryComplete(body));
    request.exceptionHandler(
        broken -> whole.tryFail(new HttpException(400, "The request was cut short")));
    request.resume();
    return whole.future().map(RequestText::textOf);
  }

  private static String textOf(Buffer body) {
    try {
      return decode(body.getBytes());
    } catch (CharacterCodingException e) {
      throw new HttpException(400, "The request's text is not valid UTF-8");
    }
  }

  /** Refuses all but UTF-8, since a replaced character would change what a statement means. */
  public static String decode(byte[] bytes) throws CharacterCodingException {
    String text = StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
  }
}
