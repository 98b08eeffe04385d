package dev.stretto.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads a process's counters from Linux's /proc. */
public final class ProcessStatus {
  private ProcessStatus() {}

  public static long threads(long pid) throws IOException {
    return field(pid, "Threads");
  }

  public static long residentKilobytes(long pid) throws IOException {
    return field(pid, "VmRSS");
  }

  private static long field(long pid, String name) throws IOException {
    return Files.readAllLines(Path.of("/proc/" + pid + "/status")).stream()
        .filter(line -> line.startsWith(name + ":"))
        .map(line -> Long.parseLong(line.replaceAll("\\D", "")))
        .findFirst()
        .orElseThrow();
  }
}
