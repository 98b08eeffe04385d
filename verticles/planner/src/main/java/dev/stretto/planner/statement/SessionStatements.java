package dev.stretto.planner.statement;

import com.facebook.presto.sql.tree.Commit;
import com.facebook.presto.sql.tree.Identifier;
import com.facebook.presto.sql.tree.ResetSession;
import com.facebook.presto.sql.tree.Rollback;
import com.facebook.presto.sql.tree.SetSession;
import com.facebook.presto.sql.tree.ShowSession;
import com.facebook.presto.sql.tree.StartTransaction;
import com.facebook.presto.sql.tree.Statement;
import com.facebook.presto.sql.tree.Use;
import dev.stretto.engine.type.Coercions;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.message.Planning.Answered;
import dev.stretto.model.message.Planning.SessionChange;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.session.SessionProperties;
import dev.stretto.model.session.SessionProperty;
import dev.stretto.planner.analysis.Errors;
import dev.stretto.planner.system.RowSet;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;

/** Statements that read or change what the client remembers. The server keeps none of it. */
final class SessionStatements {
  private final Request request;

  SessionStatements(Request request) {
    this.request = request;
  }

  /** Empty if the statement is of another kind. */
  Optional<Answered> run(Statement statement) {
    Answered answer = null;
    if (statement instanceof Use use) {
      answer = use(use);
    } else if (statement instanceof SetSession set) {
      answer = set(set);
    } else if (statement instanceof ResetSession reset) {
      String name = SessionProperties.named(reset.getName().toString()).name();
      answer =
          Answers.done(
              "RESET SESSION", new SessionChange(SessionChange.Kind.CLEAR_PROPERTY, name, ""));
    } else if (statement instanceof ShowSession show) {
      answer = show(ShowStatements.like(show.getLikePattern(), show.getEscape()));
    } else if (statement instanceof StartTransaction) {
      answer =
          Answers.done(
              "START TRANSACTION",
              new SessionChange(
                  SessionChange.Kind.START_TRANSACTION, "", UUID.randomUUID().toString()));
    } else if (statement instanceof Commit || statement instanceof Rollback) {
      if (!request.session().inTransaction()) {
        throw new StrettoException(ErrorCode.NOT_IN_TRANSACTION, "No transaction in progress");
      }

      answer =
          Answers.done(
              statement instanceof Commit ? "COMMIT" : "ROLLBACK",
              new SessionChange(SessionChange.Kind.CLEAR_TRANSACTION, "", ""));
    }
    return Optional.ofNullable(answer);
  }

  private Answered use(Use use) {
    String catalog =
        use.getCatalog()
            .map(Identifier::getValueLowerCase)
            .orElseGet(() -> request.namespace().requireCatalog(use));
    String schema = use.getSchema().getValueLowerCase();
    request.metadata().requireSchema(catalog, schema, use);
    return Answers.done(
        "USE",
        new SessionChange(SessionChange.Kind.SET_CATALOG, "", catalog),
        new SessionChange(SessionChange.Kind.SET_SCHEMA, "", schema));
  }

  private Answered set(SetSession set) {
    SessionProperty<?> property = SessionProperties.named(set.getName().toString());
    Literal value = request.analysis().value(set.getValue());
    if (value.text() == null || !Coercions.canCoerce(value.type(), property.type())) {
      throw Errors.at(
          set.getValue(),
          ErrorCode.INVALID_SESSION_PROPERTY,
          "The value of "
              + property.name()
              + " must be of type "
              + property.type()
              + ", and not NULL");
    }
    property.valueIn(Map.of(property.name(), value.text()));
    return Answers.done(
        "SET SESSION",
        new SessionChange(SessionChange.Kind.SET_PROPERTY, property.name(), value.text()));
  }

  private Answered show(Predicate<String> wanted) {
    RowSet rows = new RowSet("Name,Value,Default,Type,Description");
    for (SessionProperty<?> property : SessionProperties.all()) {
      if (wanted.test(property.name())) {
        rows.add(
            property.name(),
            request.session().properties().getOrDefault(property.name(), property.defaultText()),
            property.defaultText(),
            property.type(),
            property.description());
      }
    }
    return Answers.rows(rows);
  }
}
