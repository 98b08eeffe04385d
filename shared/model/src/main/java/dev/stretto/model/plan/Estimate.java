package dev.stretto.model.plan;

/** The expected size of a relation. */
public record Estimate(double rows, double bytes) {
  public static final Estimate UNKNOWN = new Estimate(-1, -1);

  public boolean known() {
    return rows >= 0;
  }

  public Estimate times(double factor) {
    return new Estimate(rows * factor, bytes * factor);
  }
}
