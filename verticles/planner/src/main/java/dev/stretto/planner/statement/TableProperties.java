package dev.stretto.planner.statement;

import com.facebook.presto.sql.tree.ArrayConstructor;
import com.facebook.presto.sql.tree.Expression;
import com.facebook.presto.sql.tree.Property;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.planner.analysis.Analysis;
import dev.stretto.planner.analysis.Errors;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Reads the WITH clause of CREATE TABLE. */
record TableProperties(Analysis analysis) {
  List<String> partitioning(List<Property> properties) {
    List<String> columns = new ArrayList<>();
    for (Property property : properties) {
      String name = property.getName().getValueLowerCase();
      if (name.equals("partitioned_by") && property.getValue() instanceof ArrayConstructor array) {
        array.getValues().forEach(column -> columns.add(text(column)));
      } else if (!name.equals("format") || !text(property.getValue()).equals("parquet")) {
        throw Errors.at(
            property,
            ErrorCode.INVALID_TABLE_PROPERTY,
            "Invalid table property '"
                + name
                + "': expected partitioned_by = ARRAY['column', ...] or format = 'PARQUET'");
      }
    }
    return columns;
  }

  private String text(Expression written) {
    Literal literal = analysis.value(written);
    if (literal.type().isText() && literal.text() != null) {
      return literal.text().toLowerCase(Locale.ROOT);
    }
    throw Errors.at(written, ErrorCode.INVALID_TABLE_PROPERTY, "Expected a string");
  }
}
