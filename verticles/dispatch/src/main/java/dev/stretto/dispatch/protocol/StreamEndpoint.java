package dev.stretto.dispatch.protocol;

import io.vertx.ext.web.MIMEHeader;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.HttpException;
import java.util.List;
import java.util.stream.Stream;

/** {@code POST /v1/query}: SQL in, and the whole result out in one response. */
public record StreamEndpoint(Submitter submitter) {
  public void mount(Router router) {
    router.post("/v1/query").handler(this::stream);
  }

  private void stream(RoutingContext context) {
    StreamFormat format = format(context);
    SessionHeaders headers = new SessionHeaders(context.request());
    submitter
        .submit(context, headers, format.encoders, StreamEndpoint::withoutLastSemicolon)
        .onComplete(
            run -> new ResultStream(run, format, headers.dialect(), context.request()).begin(),
            context::fail);
  }

  /** People end a statement with a semicolon, in a file or on a command line; drivers do not. */
  private static String withoutLastSemicolon(String sql) {
    String text = sql.stripTrailing();
    return text.endsWith(";") ? text.substring(0, text.length() - 1) : sql;
  }

  private static StreamFormat format(RoutingContext context) {
    String named = context.request().getParam("format");
    if (named != null) {
      return Stream.of(StreamFormat.values())
          .filter(format -> format.name().replace('_', '-').equalsIgnoreCase(named))
          .findFirst()
          .orElseThrow(
              () ->
                  new HttpException(
                      400, "format takes json, csv, raw-csv or arrow, not '" + named + "'"));
    }
    List<MIMEHeader> accepted = context.parsedHeaders().accept();
    if (accepted.isEmpty()) {
      return StreamFormat.JSON;
    }
    return accepted.stream()
        .filter(range -> range.weight() > 0)
        .flatMap(range -> Stream.of(StreamFormat.values()).filter(format -> covers(range, format)))
        .findFirst()
        .orElseThrow(
            () ->
                new HttpException(
                    406,
                    "Accept takes application/json, text/csv or application/vnd.apache.arrow.stream"));
  }

  private static boolean covers(MIMEHeader range, StreamFormat format) {
    String[] type = format.contentType.split("[/;]");
    return (range.component().equals("*") || range.component().equalsIgnoreCase(type[0]))
        && (range.subComponent().equals("*") || range.subComponent().equalsIgnoreCase(type[1]));
  }
}
