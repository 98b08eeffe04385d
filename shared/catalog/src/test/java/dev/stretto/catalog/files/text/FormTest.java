package dev.stretto.catalog.files.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class FormTest {
  private static final List<String> SEEDS =
      List.of(
          "1",
          "-100",
          "123456789012345",
          "0.5",
          "12.345",
          "1234,56",
          "1,234",
          "2024-02-29",
          "1900-02-28",
          "2024-12-31 23:59:59",
          "2024-01-01T00:00:00.5Z");
  private static final String ALPHABET = "0123469-.,: TZe";

  @Test
  void valuesOfOneFormHaveTheSameSpellings() {
    Random random = new Random(1);
    Map<Form, Set<Spelling>> spellings = new EnumMap<>(Form.class);
    for (int i = 0; i < 20_000; i++) {
      StringBuilder changed = new StringBuilder(SEEDS.get(random.nextInt(SEEDS.size())));
      for (int edits = random.nextInt(3); edits > 0; edits--) {
        int at = random.nextInt(changed.length());
        changed.replace(
            at,
            at + random.nextInt(2),
            String.valueOf(ALPHABET.charAt(random.nextInt(ALPHABET.length()))));
      }
      String text = changed.toString();
      Form form = Form.of(text.toCharArray(), 0, text.length());
      if (form != Form.OTHER) {
        Set<Spelling> its = Evidence.spellingsOf(text);
        assertThat(its).as(text).isEqualTo(spellings.computeIfAbsent(form, unseen -> its));
      }
    }
    assertThat(spellings).hasSize(Form.values().length - 1);
  }
}
