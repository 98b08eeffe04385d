package dev.stretto.exchange.page;

import java.util.Arrays;
import java.util.List;

/** Some rows, read in place from a page, from Arrow vectors or from a builder. */
record Batch(int rows, List<ColumnView> columns) {
  long byteSize() {
    return columns.stream().mapToLong(ColumnView::byteSize).sum();
  }

  /** Every row's number, in order. */
  int[] allRows() {
    int[] all = new int[rows];
    Arrays.setAll(all, row -> row);
    return all;
  }
}
