package dev.stretto.launcher;

/** Which verticles a node runs. */
public enum Role {
  SERVER,
  COORDINATOR,
  WORKER;

  boolean coordinates() {
    return this != WORKER;
  }

  boolean runsTasks() {
    return this != COORDINATOR;
  }
}
