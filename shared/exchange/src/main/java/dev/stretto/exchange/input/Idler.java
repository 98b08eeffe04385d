package dev.stretto.exchange.input;

/** Lets a task give up its slot for as long as it waits. */
public interface Idler {
  interface Wait {
    void block() throws InterruptedException;
  }

  /** Runs the wait without the slot, and returns once the slot has been taken back. */
  void idle(Wait wait) throws InterruptedException;
}
