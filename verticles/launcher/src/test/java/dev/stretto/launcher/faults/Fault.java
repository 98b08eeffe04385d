package dev.stretto.launcher.faults;

/** What can befall a worker. */
enum Fault {
  /** SIGKILL. Another worker joins once the queries have ended. */
  KILL,
  /** SIGSTOP until the coordinator has given it up, then SIGCONT, so its late output arrives. */
  FREEZE,
  /** SIGTERM. */
  DRAIN,
  /** SIGKILL, and at once a new process on the same ports. */
  RESTART,
  /** SIGSTOP for less than the lease. */
  PAUSE,
  /** PUT /v1/info/state. */
  DRAIN_BY_PUT
}
