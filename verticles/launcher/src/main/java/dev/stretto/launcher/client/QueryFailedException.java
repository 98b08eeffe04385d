package dev.stretto.launcher.client;

/** The server ran or refused a statement, and reported an error. */
public final class QueryFailedException extends RuntimeException {
  private final Page.Problem problem;

  QueryFailedException(Page.Problem problem) {
    super(problem.errorName() + ": " + problem.message());
    this.problem = problem;
  }

  public Page.Problem problem() {
    return problem;
  }
}
