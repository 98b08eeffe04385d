package dev.stretto.model.plan;

/** The names under which SQL's operators and special forms stand in an {@link Expr.Call}. */
public final class Operators {
  /** Two or more arguments. */
  public static final String AND = "$and";

  /** Two or more arguments. */
  public static final String OR = "$or";

  public static final String NOT = "$not";
  public static final String EQUAL = "$equal";
  public static final String NOT_EQUAL = "$not_equal";
  public static final String LESS = "$less";
  public static final String LESS_OR_EQUAL = "$less_or_equal";
  public static final String GREATER = "$greater";
  public static final String GREATER_OR_EQUAL = "$greater_or_equal";
  public static final String DISTINCT_FROM = "$distinct_from";
  public static final String IS_NULL = "$is_null";

  /** A real or double as a bigint that tells the two zeros apart, and is one for every NaN. */
  public static final String BITS = "$bits";

  /** A set of integers is held as words of this many bits, which stay clear of a bigint's sign. */
  public static final int WORD_BITS = 32;

  /** The number of the word that holds an integer. */
  public static final String WORD_NUMBER = "$word_number";

  /** The word that holds just this integer. */
  public static final String WORD_BIT = "$word_bit";

  /** How many integers a word holds. */
  public static final String WORD_SIZE = "$word_size";

  /** A value and two bounds. Unlike the two comparisons, it is NULL whenever a bound is. */
  public static final String BETWEEN = "$between";

  /** The value, then the candidates, all of one type. */
  public static final String IN = "$in";

  /** The value, the pattern and an optional escape. */
  public static final String LIKE = "$like";

  public static final String ADD = "$add";
  public static final String SUBTRACT = "$subtract";
  public static final String MULTIPLY = "$multiply";
  public static final String DIVIDE = "$divide";
  public static final String MODULUS = "$modulus";
  public static final String NEGATE = "$negate";

  /** Pairs of condition and result, then the default, which is always present. */
  public static final String CASE = "$case";

  public static final String COALESCE = "coalesce";

  /** To the call's type. */
  public static final String CAST = "$cast";

  public static final String TRY_CAST = "$try_cast";
  public static final String TRY = "$try";
  public static final String ARRAY = "$array";
  public static final String ROW = "$row";

  /** A row, and an integer literal that counts its fields from zero. */
  public static final String FIELD = "$field";

  public static final String SUBSCRIPT = "$subscript";

  /** A zoned or plain timestamp or time, and a zone name or offset interval. */
  public static final String AT_TIME_ZONE = "$at_time_zone";

  /**
   * Raises an error if evaluated. Takes two varchars, an error code's name and the message; has any
   * type.
   */
  public static final String FAIL = "$fail";

  /**
   * An aggregate: the group's only value, NULL with no row, SUBQUERY_MULTIPLE_ROWS with several.
   */
  public static final String SINGLE_VALUE = "$single_value";

  private Operators() {}
}
