package dev.stretto.worker;

import dev.stretto.model.status.NodeStatus.Cores;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Names this process's cores, so that a coordinator can tell which workers share theirs. */
final class SharedCores {
  private static final String MASK_LABEL = "Cpus_allowed:";

  private final Optional<BigInteger> mask = readMask();

  /** Where the system does not say which they are, the cores count as this worker's alone. */
  Cores at(String exchangeUri) {
    return mask.map(
            bits ->
                new Cores(
                    exchangeUri.replaceFirst(":\\d+$", "") + "/" + bits.toString(16),
                    bits.bitCount()))
        .orElseGet(() -> new Cores(exchangeUri, Runtime.getRuntime().availableProcessors()));
  }

  private static Optional<BigInteger> readMask() {
    try {
      return Files.readAllLines(Path.of("/proc/self/status")).stream()
          .filter(line -> line.startsWith(MASK_LABEL))
          .map(line -> line.substring(MASK_LABEL.length()).strip().replace(",", ""))
          .map(hex -> new BigInteger(hex, 16))
          .findFirst();
    } catch (IOException e) {
      return Optional.empty();
    }
  }
}
