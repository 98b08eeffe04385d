package dev.stretto.planner.parser;

import com.facebook.presto.spi.PrestoException;
import com.facebook.presto.sql.parser.CaseInsensitiveStream;
import com.facebook.presto.sql.parser.ParsingException;
import com.facebook.presto.sql.parser.ParsingOptions;
import com.facebook.presto.sql.parser.SqlBaseLexer;
import com.facebook.presto.sql.parser.SqlParser;
import com.facebook.presto.sql.parser.SqlParserOptions;
import com.facebook.presto.sql.tree.Execute;
import com.facebook.presto.sql.tree.Expression;
import com.facebook.presto.sql.tree.Statement;
import com.facebook.presto.sql.tree.StringLiteral;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.Failure;
import dev.stretto.model.error.StrettoException;
import dev.stretto.planner.analysis.Cancellation;
import dev.stretto.planner.analysis.Errors;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.Token;

/** Presto's parser, made to refuse deep nesting and to stop when planning is canceled. */
public final class StatementParser {
  /** How deep brackets may nest. The parser's look-ahead costs more with each level. */
  public static final int MOST_BRACKETS = 200;

  private static final Pattern IMMEDIATE = Pattern.compile("(?i)\\s*EXECUTE\\s+IMMEDIATE\\s*(?=')");

  private static final ParsingOptions OPTIONS =
      ParsingOptions.builder()
          .setDecimalLiteralTreatment(ParsingOptions.DecimalLiteralTreatment.AS_DECIMAL)
          .build();

  private static final SqlParser PARSER =
      new SqlParser(
          new SqlParserOptions(),
          (lexer, parser) -> parser.setTokenStream(new GuardedTokens(lexer)));

  private StatementParser() {}

  public static Statement parse(String sql) {
    try {
      return PARSER.createStatement(sql, OPTIONS);
    } catch (ParsingException e) {
      // The parser's message is the cause alone, and its column counts from one.
      throw Errors.at(
          Math.max(1, e.getLineNumber()),
          Math.max(1, e.getColumnNumber()),
          ErrorCode.SYNTAX_ERROR,
          e.getErrorMessage());
    } catch (IllegalArgumentException | UnsupportedOperationException | PrestoException e) {
      throw new StrettoException(ErrorCode.SYNTAX_ERROR, String.valueOf(e.getMessage()), e);
    }
  }

  /** Trino's {@code EXECUTE IMMEDIATE}, which Presto's grammar lacks. */
  public record Immediate(String sql, List<Expression> values) {}

  public static Optional<Immediate> immediate(String sql) {
    Matcher start = IMMEDIATE.matcher(sql);
    if (!start.lookingAt()) {
      return Optional.empty();
    }
    // With the quoted statement read as a first parameter, the rest is an ordinary EXECUTE.
    String rest = sql.substring(start.end());
    String values =
        tokens(rest)
            .skip(1)
            .findFirst()
            .filter(token -> token.getType() == SqlBaseLexer.USING)
            .map(
                using ->
                    rest.substring(0, offset(rest, using.getStartIndex()))
                        + ","
                        + after(rest, using))
            .orElse(rest);
    List<Expression> all = ((Execute) parse("EXECUTE immediate USING " + values)).getParameters();
    if (!(all.get(0) instanceof StringLiteral text)) {
      throw new StrettoException(
          ErrorCode.SYNTAX_ERROR, "EXECUTE IMMEDIATE needs a string literal");
    }
    return Optional.of(new Immediate(text.getValue(), all.subList(1, all.size())));
  }

  /** What follows the first use of a keyword, as the user wrote it. */
  public static String textAfter(String sql, int keyword) {
    return after(
            sql, tokens(sql).filter(token -> token.getType() == keyword).findFirst().orElseThrow())
        .strip();
  }

  /** Where the question marks stand, in order. */
  public static List<Failure.Position> parameterPlaces(String sql) {
    return tokens(sql)
        .filter(token -> token.getText().equals("?"))
        .map(token -> new Failure.Position(token.getLine(), token.getCharPositionInLine() + 1))
        .toList();
  }

  private static String after(String sql, Token token) {
    return sql.substring(offset(sql, token.getStopIndex() + 1));
  }

  private static int offset(String sql, int codePoints) {
    return sql.offsetByCodePoints(0, codePoints);
  }

  private static Stream<Token> tokens(String sql) {
    SqlBaseLexer lexer = new SqlBaseLexer(new CaseInsensitiveStream(CharStreams.fromString(sql)));
    lexer.removeErrorListeners();
    return Stream.iterate(
            lexer.nextToken(), token -> token.getType() != Token.EOF, token -> lexer.nextToken())
        .filter(token -> token.getChannel() == Token.DEFAULT_CHANNEL);
  }

  /** The parser consumes tokens while it looks ahead too, so no long step escapes these checks. */
  private static final class GuardedTokens extends CommonTokenStream {
    private int checked;
    private int depth;

    GuardedTokens(SqlBaseLexer lexer) {
      super(lexer);
    }

    @Override
    public void consume() {
      Cancellation.check();
      super.consume();
      while (checked < tokens.size()) {
        count(tokens.get(checked++));
      }
    }

    private void count(Token token) {
      int type = token.getType();
      char first = token.getStartIndex() == token.getStopIndex() ? token.getText().charAt(0) : ' ';
      if (first == ')' || first == ']' || type == SqlBaseLexer.END) {
        depth = Math.max(0, depth - 1);
      } else if ((first == '(' || first == '[' || type == SqlBaseLexer.CASE)
          && ++depth > MOST_BRACKETS) {
        throw Errors.at(
            token.getLine(),
            token.getCharPositionInLine() + 1,
            ErrorCode.QUERY_TEXT_TOO_LARGE,
            "Brackets and CASE expressions are nested more than " + MOST_BRACKETS + " deep");
      }
    }
  }
}
