package dev.stretto.engine.type;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.model.type.Type;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class CoercionsTest {
  private static final List<Type> TYPES =
      List.of(
          Type.UNKNOWN,
          Type.TINYINT,
          Type.BIGINT,
          Type.REAL,
          Type.DOUBLE,
          Type.decimal(5, 2),
          Type.decimal(38, 0),
          Type.varchar(3),
          Type.VARCHAR,
          Type.fixedChar(2),
          Type.DATE,
          Type.TIMESTAMP,
          Type.TIMESTAMP_WITH_TIME_ZONE,
          Type.array(Type.UNKNOWN),
          Type.array(Type.INTEGER),
          Type.array(Type.DOUBLE));

  @Test
  void bothTypesCoerceToTheirCommonTypeInEitherOrder() {
    for (Type left : TYPES) {
      for (Type right : TYPES) {
        Optional<Type> common = Coercions.commonSuperType(left, right);
        assertThat(common).isEqualTo(Coercions.commonSuperType(right, left));
        common.ifPresent(
            type ->
                assertThat(Coercions.canCoerce(left, type)).as("%s to %s", left, type).isTrue());
      }
    }
  }

  @Test
  void integersMeetDecimalsWithAllTheirDigits() {
    assertThat(Coercions.commonSuperType(Type.INTEGER, Type.decimal(2, 1)))
        .contains(Type.decimal(11, 1));
    assertThat(Coercions.commonSuperType(Type.decimal(38, 0), Type.decimal(2, 1)))
        .contains(Type.decimal(38, 1));
  }

  @Test
  void rowsKeepOnlyTheFieldNamesTheyShare() {
    assertThat(Coercions.commonSuperType(row("a", Type.INTEGER), row("a", Type.BIGINT)))
        .contains(row("a", Type.BIGINT));
    assertThat(Coercions.commonSuperType(row("a", Type.INTEGER), row("b", Type.BIGINT)))
        .contains(row(null, Type.BIGINT));
  }

  @Test
  void textAndNumbersDoNotMix() {
    assertThat(Coercions.commonSuperType(Type.VARCHAR, Type.INTEGER)).isEmpty();
  }

  private static Type row(@Nullable String name, Type type) {
    return Type.row(List.of(new Type.Field(name, type)));
  }
}
