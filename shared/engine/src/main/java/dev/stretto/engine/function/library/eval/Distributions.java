package dev.stretto.engine.function.library.eval;

import java.util.Set;
import org.apache.commons.math3.distribution.BetaDistribution;
import org.apache.commons.math3.distribution.BinomialDistribution;
import org.apache.commons.math3.distribution.CauchyDistribution;
import org.apache.commons.math3.distribution.ChiSquaredDistribution;
import org.apache.commons.math3.distribution.FDistribution;
import org.apache.commons.math3.distribution.GammaDistribution;
import org.apache.commons.math3.distribution.LaplaceDistribution;
import org.apache.commons.math3.distribution.NormalDistribution;
import org.apache.commons.math3.distribution.PoissonDistribution;
import org.apache.commons.math3.distribution.RealDistribution;
import org.apache.commons.math3.distribution.WeibullDistribution;

/** Cumulative distribution functions and their inverses. None samples, so none has a generator. */
public final class Distributions {
  private static final Set<String> NON_NEGATIVE = Set.of("beta", "chi_squared", "f", "gamma");

  private Distributions() {}

  public static double cdf(String name, double first, double second, double value) {
    Arguments.require(value >= 0 || !NON_NEGATIVE.contains(name), "value must be non-negative");
    Arguments.require(value <= 1 || !name.equals("beta"), "value must be in the interval [0, 1]");
    return Arguments.checked(() -> continuous(name, first, second).cumulativeProbability(value));
  }

  public static double inverseCdf(String name, double first, double second, double p) {
    Arguments.require(!name.equals("normal") || (p > 0 && p < 1), "p must be 0 > p > 1");
    return Arguments.checked(() -> continuous(name, first, second).inverseCumulativeProbability(p));
  }

  public static double binomialCdf(long trials, double success, long value) {
    return Arguments.checked(() -> binomial(trials, success).cumulativeProbability((int) value));
  }

  public static long inverseBinomialCdf(long trials, double success, double p) {
    return Arguments.checked(() -> binomial(trials, success).inverseCumulativeProbability(p));
  }

  public static double poissonCdf(double mean, long value) {
    Arguments.require(value >= 0, "value must be a non-negative integer");
    return Arguments.checked(() -> poisson(mean).cumulativeProbability((int) value));
  }

  public static long inversePoissonCdf(double mean, double p) {
    Arguments.require(p < 1, "p must be in the interval [0, 1)");
    return Arguments.checked(() -> poisson(mean).inverseCumulativeProbability(p));
  }

  private static RealDistribution continuous(String name, double first, double second) {
    Arguments.require(!name.equals("beta") || (first > 0 && second > 0), "a, b must be > 0");
    return switch (name) {
      case "beta" -> new BetaDistribution(null, first, second);
      case "cauchy" -> new CauchyDistribution(null, first, second);
      case "chi_squared" -> new ChiSquaredDistribution(null, first);
      case "f" -> new FDistribution(null, first, second);
      case "gamma" -> new GammaDistribution(null, first, second);
      case "laplace" -> new LaplaceDistribution(null, first, second);
      case "normal" -> new NormalDistribution(null, first, second);
      case "weibull" -> new WeibullDistribution(null, first, second);
      default -> throw new IllegalStateException("No distribution is named " + name);
    };
  }

  private static BinomialDistribution binomial(long trials, double success) {
    Arguments.require(trials > 0, "numberOfTrials must be greater than 0");
    return new BinomialDistribution(null, (int) trials, success);
  }

  private static PoissonDistribution poisson(double mean) {
    return new PoissonDistribution(
        null,
        mean,
        PoissonDistribution.DEFAULT_EPSILON,
        PoissonDistribution.DEFAULT_MAX_ITERATIONS);
  }
}
