package dev.stretto.launcher.cli;

/** What the process tells a script that ran it. */
enum ExitCode {
  OK(0),
  QUERY_FAILED(1),
  /** A bad flag or setting, or a node that could not start. */
  USAGE(2),
  SERVER_UNREACHABLE(3),
  /** What a shell reports for a process that SIGPIPE ended. */
  OUTPUT_CLOSED(141);

  final int number;

  ExitCode(int number) {
    this.number = number;
  }
}
