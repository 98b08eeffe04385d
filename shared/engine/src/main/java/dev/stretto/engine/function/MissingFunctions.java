package dev.stretto.engine.function;

import java.util.regex.Pattern;

/**
 * The functions that Presto has and Stretto lacks, so that users can tell them from typing errors.
 */
public final class MissingFunctions {
  private static final Pattern NAMES =
      Pattern.compile(
          String.join(
              "|",
              "(st|bing_tiles?|spatial|line|classification|noisy|sketch|merge|json_presto_query)_.*",
              ".*(geometry|geography|envelope|digest|hyperloglog|quantile).*",
              "bar|color|render|rgb|bing_tile|convex_hull_agg|enum_key",
              "reservoir_sample|differential_entropy",
              "hash_counts|intersection_cardinality|jaccard_index",
              "reidentification_potential|uniqueness_distribution"));

  private MissingFunctions() {}

  /** For a name that is not in the function table. */
  public static boolean includes(String name) {
    return NAMES.matcher(name).matches();
  }
}
