package dev.stretto.launcher;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stretto.launcher.client.Page;
import dev.stretto.launcher.client.QueryFailedException;
import dev.stretto.launcher.client.Result;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A model-written query with the answer, or the error, that Presto 0.287 gave. */
record ConformanceCase(
    String sql,
    boolean ordered,
    @Nullable List<String> names,
    @Nullable List<String> types,
    @Nullable List<List<JsonNode>> rows,
    @Nullable String error) {
  /** For other errors Presto is vague, so any name that blames the query will do. */
  private static final Set<String> EXACT_ERRORS =
      Set.of(
          "DIVISION_BY_ZERO",
          "NUMERIC_VALUE_OUT_OF_RANGE",
          "INVALID_CAST_ARGUMENT",
          "SUBQUERY_MULTIPLE_ROWS");

  /** What is wrong with the outcome of running the query. */
  Optional<String> fault(Function<String, Result> server) {
    Result result;
    try {
      result = server.apply(sql);
    } catch (QueryFailedException e) {
      return isExpected(e.problem().errorName()) ? Optional.empty() : Optional.of(e.getMessage());
    }
    if (error != null) {
      return Optional.of("expected " + error + ", got " + result.rows());
    }
    List<String> gotNames = result.columns().stream().map(Page.ResultColumn::name).toList();
    List<String> gotTypes = result.columns().stream().map(Page.ResultColumn::type).toList();
    if (!gotNames.equals(names) || !bare(gotTypes).equals(bare(types))) {
      return Optional.of(
          "columns " + gotNames + " " + gotTypes + ", expected " + names + " " + types);
    }
    return JsonRows.same(rows, result.rows(), ordered)
        ? Optional.empty()
        : Optional.of("rows " + result.rows() + ", expected " + rows);
  }

  private boolean isExpected(String name) {
    return error != null
        && (name.equals(error) && !name.contains("INTERNAL")
            || !(EXACT_ERRORS.contains(error)
                || name.contains("INTERNAL")
                || name.equals("NOT_SUPPORTED")));
  }

  private static List<String> bare(List<String> types) {
    return types.stream()
        .map(type -> type.replaceAll("varchar\\(\\d+\\)", "varchar").replaceAll("[ \"]", ""))
        .toList();
  }
}
