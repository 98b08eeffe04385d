package dev.stretto.exchange.page;

import java.util.Arrays;
import java.util.List;

/** Some rows, read in place from a page, from Arrow vectors or from a builder. */
record Batch(int rows, List<ColumnView> columns) {
  long byteSize() {
    return ColumnView.byteSize(columns, 0, rows);
  }

  long largestRowBytes() {
    long largest = 0;
    for (int row = 0; row < rows; row++) {
      largest = Math.max(largest, ColumnView.byteSize(columns, row, row + 1));
    }
    return largest;
  }

  /** Every row's number, in order. */
  int[] allRows() {
    int[] all = new int[rows];
    Arrays.setAll(all, row -> row);
    return all;
  }
}
