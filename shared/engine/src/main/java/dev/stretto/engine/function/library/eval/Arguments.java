package dev.stretto.engine.function.library.eval;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.common.base.Splitter;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** Checks and compiles the arguments of functions that run in Java. */
final class Arguments {
  private static final int COMPILED_PATTERNS = 256;

  private Arguments() {}

  static StrettoException invalid(String message) {
    return new StrettoException(ErrorCode.INVALID_FUNCTION_ARGUMENT, message);
  }

  static StrettoException invalid(RuntimeException cause) {
    return invalid(String.valueOf(cause.getMessage()));
  }

  static StrettoException invalidCast(String message) {
    return new StrettoException(ErrorCode.INVALID_CAST_ARGUMENT, message);
  }

  static void require(boolean condition, String message) {
    if (!condition) {
      throw invalid(message);
    }
  }

  /** Reads numbers that SQL has joined with commas. */
  static LongStream longs(String joined) {
    return Splitter.on(',').omitEmptyStrings().splitToStream(joined).mapToLong(Long::parseLong);
  }

  /** Reads a number as DuckDB or Java prints it. */
  static double floating(String text) {
    return Double.parseDouble(text.replace("nan", "NaN").replace("inf", "Infinity"));
  }

  /** Runs library code that reports a bad argument with one of Java's own exceptions. */
  static <T> T checked(Supplier<T> computation) {
    try {
      return computation.get();
    } catch (IllegalArgumentException | ArithmeticException e) {
      throw invalid(e);
    }
  }

  /** A pattern arrives again with every row, so each is compiled once. */
  static <T> Function<String, T> cached(Function<String, T> compiler) {
    LoadingCache<String, T> cache =
        Caffeine.newBuilder()
            .maximumSize(COMPILED_PATTERNS)
            .executor(Runnable::run)
            .build(compiler::apply);
    return cache::get;
  }
}
