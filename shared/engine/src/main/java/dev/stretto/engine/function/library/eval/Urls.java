package dev.stretto.engine.function.library.eval;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import org.jspecify.annotations.Nullable;

/** The parts of a URL. A malformed URL has none; a part that is absent is empty. */
public final class Urls {
  private Urls() {}

  public static @Nullable String part(String url, String part) {
    URI uri = parse(url);
    if (uri == null) {
      return null;
    }
    String found =
        switch (part) {
          case "protocol" -> uri.getScheme();
          case "host" -> uri.getHost();
          case "path" -> uri.getPath();
          case "query" -> uri.getQuery();
          case "fragment" -> uri.getFragment();
          default -> throw new IllegalArgumentException("A URL has no " + part);
        };
    return found == null ? "" : found;
  }

  public static @Nullable Long port(String url) {
    URI uri = parse(url);
    return uri == null || uri.getPort() < 0 ? null : Long.valueOf(uri.getPort());
  }

  public static @Nullable String parameter(String url, String name) {
    URI uri = parse(url);
    if (uri == null || uri.getQuery() == null) {
      return null;
    }
    for (String parameter : Splitter.on('&').split(uri.getQuery())) {
      String[] nameAndValue = parameter.split("=", 2);
      if (nameAndValue[0].equals(name)) {
        return nameAndValue.length == 2 ? nameAndValue[1] : "";
      }
    }
    return null;
  }

  public static String encode(String text) {
    return URLEncoder.encode(text, UTF_8);
  }

  public static String decode(String text) {
    return Arguments.checked(() -> URLDecoder.decode(text, UTF_8));
  }

  private static @Nullable URI parse(String url) {
    try {
      return new URI(url);
    } catch (URISyntaxException e) {
      return null;
    }
  }
}
