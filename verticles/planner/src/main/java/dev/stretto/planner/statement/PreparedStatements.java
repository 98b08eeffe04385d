package dev.stretto.planner.statement;

import com.facebook.presto.sql.parser.SqlBaseLexer;
import com.facebook.presto.sql.tree.Deallocate;
import com.facebook.presto.sql.tree.DescribeInput;
import com.facebook.presto.sql.tree.DescribeOutput;
import com.facebook.presto.sql.tree.Execute;
import com.facebook.presto.sql.tree.Explain;
import com.facebook.presto.sql.tree.Expression;
import com.facebook.presto.sql.tree.Identifier;
import com.facebook.presto.sql.tree.Prepare;
import com.facebook.presto.sql.tree.Query;
import com.facebook.presto.sql.tree.Statement;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.message.Planning;
import dev.stretto.model.message.Planning.Answered;
import dev.stretto.model.message.Planning.SessionChange;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.table.TableHandle;
import dev.stretto.model.type.Column;
import dev.stretto.model.type.Type;
import dev.stretto.planner.analysis.Errors;
import dev.stretto.planner.analysis.Field;
import dev.stretto.planner.analysis.Parameters;
import dev.stretto.planner.analysis.RelationPlan;
import dev.stretto.planner.parser.StatementParser;
import dev.stretto.planner.system.RowSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** PREPARE and the statements that use what it leaves with the client. */
final class PreparedStatements {
  private final Request request;

  PreparedStatements(Request request) {
    this.request = request;
  }

  /** Empty if the statement is of another kind. */
  Optional<Answered> run(Statement statement) {
    Answered answer = null;
    if (statement instanceof Prepare prepare) {
      requirePreparable(prepare.getStatement());
      answer =
          Answers.done(
              "PREPARE",
              new SessionChange(
                  SessionChange.Kind.ADD_PREPARED,
                  prepare.getName().getValue(),
                  StatementParser.textAfter(request.message().sql(), SqlBaseLexer.FROM)));
    } else if (statement instanceof Deallocate deallocate) {
      text(deallocate.getName());
      answer =
          Answers.done(
              "DEALLOCATE",
              new SessionChange(
                  SessionChange.Kind.DEALLOCATE_PREPARED, deallocate.getName().getValue(), ""));
    } else if (statement instanceof DescribeInput describe) {
      answer = inputs(text(describe.getName()));
    } else if (statement instanceof DescribeOutput describe) {
      answer = outputs(text(describe.getName()));
    }
    return Optional.ofNullable(answer);
  }

  String text(Identifier name) {
    String sql = request.session().preparedStatements().get(name.getValue());
    if (sql == null) {
      throw Errors.at(
          name, ErrorCode.NOT_FOUND, "Prepared statement not found: " + name.getValue());
    }
    return sql;
  }

  Planning execute(
      String sql, List<Expression> written, BiFunction<Request, Statement, Planning> planner) {
    Statement statement = StatementParser.parse(sql);
    requirePreparable(statement);
    List<Expr> values = written.stream().map(request.analysis()::constant).toList();
    return planner.apply(request.inner(sql, Parameters.of(sql, values)), statement);
  }

  private static void requirePreparable(Statement statement) {
    if (statement instanceof Prepare
        || statement instanceof Execute
        || statement instanceof Deallocate) {
      throw Errors.notSupported(
          statement, "PREPARE, EXECUTE and DEALLOCATE cannot themselves be prepared");
    }
  }

  private Answered inputs(String sql) {
    Parameters parameters = Parameters.unbound(sql);
    StatementPlanner.queryOf(StatementParser.parse(sql))
        .ifPresent(request.inner(sql, parameters).analysis()::query);
    RowSet rows = new RowSet("Position:integer,Type");
    for (int position = 0; position < parameters.count(); position++) {
      rows.add(position, parameters.expectedType(position));
    }
    return Answers.rows(rows);
  }

  private Answered outputs(String sql) {
    Statement statement = StatementParser.parse(sql);
    RowSet rows =
        new RowSet("Column Name,Catalog,Schema,Table,Type,Type Size:integer,Aliased:boolean");
    if (statement instanceof Query query) {
      RelationPlan result = request.inner(sql, Parameters.unbound(sql)).analysis().query(query);
      List<Column> columns = result.columns();
      for (int i = 0; i < columns.size(); i++) {
        Field field = result.fields().get(i);
        describe(rows, columns.get(i), field.origin(), field.aliased());
      }
    } else if (StatementPlanner.queryOf(statement).isPresent()) {
      describe(rows, new Column("rows", Type.BIGINT), null, false);
    } else if (statement instanceof Explain) {
      describe(rows, new Column("Query Plan", Type.VARCHAR), null, false);
    } else {
      new ShowStatements(request)
          .run(statement)
          .ifPresent(
              shown -> shown.columns().forEach(column -> describe(rows, column, null, false)));
    }
    return Answers.rows(rows);
  }

  private static void describe(
      RowSet rows, Column column, @Nullable TableHandle origin, boolean aliased) {
    TableHandle table = Objects.requireNonNullElse(origin, new TableHandle("", "", "", ""));
    rows.add(
        column.name(),
        table.catalog(),
        table.schema(),
        table.name(),
        column.type(),
        fixedSize(column.type()),
        aliased);
  }

  /** In bytes, as Presto stores the type; 0 if values differ in size. */
  private static int fixedSize(Type type) {
    return switch (type.kind()) {
      case UNKNOWN, BOOLEAN, TINYINT -> 1;
      case SMALLINT -> 2;
      case INTEGER, REAL, DATE, INTERVAL_YEAR_TO_MONTH -> 4;
      case DECIMAL -> type.precision() > 18 ? 16 : 8;
      case UUID, IPADDRESS -> 16;
      case IPPREFIX -> 17;
      case CHAR, VARCHAR, VARBINARY, HYPERLOGLOG, JSON, ARRAY, MAP, ROW -> 0;
      default -> 8;
    };
  }
}
