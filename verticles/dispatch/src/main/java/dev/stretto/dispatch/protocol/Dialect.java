package dev.stretto.dispatch.protocol;

import io.vertx.core.MultiMap;
import java.util.Map;

/** The two families of clients, which differ in header names and in how types are spelt out. */
enum Dialect {
  PRESTO("X-Presto-"),
  TRINO("X-Trino-");

  private final String prefix;

  Dialect(String prefix) {
    this.prefix = prefix;
  }

  static Dialect of(MultiMap headers) {
    for (Map.Entry<String, String> header : headers) {
      if (header.getKey().regionMatches(true, 0, TRINO.prefix, 0, TRINO.prefix.length())) {
        return TRINO;
      }
    }
    return PRESTO;
  }

  String header(String name) {
    return prefix + name;
  }
}
