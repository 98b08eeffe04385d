package dev.stretto.dispatch.result;

import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.type.Column;
import java.util.List;

/** Turns one query's rows into the bytes that a client reads. Safe to call from several threads. */
public interface RowEncoder {
  /** Makes the encoder once a query's columns are known. */
  interface Factory {
    RowEncoder create(List<Column> columns);
  }

  /** What the format puts before the rows to describe their columns. */
  default byte[] header() {
    return new byte[0];
  }

  /** Encodes an exchange page. No rows give no bytes. */
  byte[] page(byte[] page);

  /** Encodes rows that the planner answered by itself. No rows give no bytes. */
  byte[] literals(List<List<Literal>> rows);
}
