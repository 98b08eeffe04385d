package dev.stretto.catalog.files.format;

/** Whole rows of a text file, from the byte at {@code start} up to that at {@code end}. */
public record ByteRange(long start, long end) {
  public long length() {
    return end - start;
  }
}
