package dev.stretto.scheduler.query;

import dev.stretto.exchange.PageReader;
import dev.stretto.model.task.OutputLocation;

/** The way to a root task's output. */
public interface OutputReader {
  PageReader open(OutputLocation location);
}
