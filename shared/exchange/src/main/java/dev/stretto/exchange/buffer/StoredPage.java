package dev.stretto.exchange.buffer;

import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A page in memory, or else at a position in a spill file. */
record StoredPage(int size, byte @Nullable [] bytes, @Nullable SpillFile file, long position) {
  boolean inMemory() {
    return bytes != null;
  }

  byte[] load() throws IOException {
    return bytes != null ? bytes : Objects.requireNonNull(file).read(position, size);
  }
}
