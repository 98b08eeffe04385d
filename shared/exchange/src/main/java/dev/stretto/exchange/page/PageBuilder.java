package dev.stretto.exchange.page;

import java.util.List;

/** Gathers rows of batches into pages. */
final class PageBuilder {
  private final PageFormat format;
  private final List<ColumnBuilder> columns;
  private int rows;

  PageBuilder(PageFormat format) {
    this.format = format;
    columns = format.layouts().stream().map(ColumnBuilder::new).toList();
  }

  void append(Batch source, int[] chosen, int from, int to) {
    for (int i = 0; i < columns.size(); i++) {
      columns.get(i).append(source.columns().get(i), chosen, from, to);
    }
    rows += to - from;
  }

  int rows() {
    return rows;
  }

  long byteSize() {
    long size = 0;
    for (int i = 0; i < columns.size(); i++) {
      size += columns.get(i).byteSize();
    }
    return size;
  }

  /** The rows so far, after which the builder is empty. */
  byte[] build() {
    byte[] page =
        format.encode(new Batch(rows, columns.stream().map(ColumnBuilder::view).toList()));
    columns.forEach(ColumnBuilder::clear);
    rows = 0;
    return page;
  }
}
