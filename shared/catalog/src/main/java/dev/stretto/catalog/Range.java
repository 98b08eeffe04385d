package dev.stretto.catalog;

import java.math.BigDecimal;

/** Bounds on one column's values in some rows. Both are inclusive, and NULL is in no range. */
public sealed interface Range {
  /** Of numbers, of dates as epoch days, or of timestamps as epoch milliseconds. */
  record Points(BigDecimal low, BigDecimal high) implements Range {}

  /** Of text in UTF-8, whose bytes sort as the engine sorts it. */
  record Texts(byte[] low, byte[] high) implements Range {}
}
