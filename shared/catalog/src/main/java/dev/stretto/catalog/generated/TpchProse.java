package dev.stretto.catalog.generated;

import io.trino.tpch.Distribution;
import io.trino.tpch.Distributions;
import io.trino.tpch.RandomInt;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/**
 * Writes the random sentences of TPC-H's text grammar to a stream. The generator library can only
 * build them in one array, which is larger than a small heap.
 */
final class TpchProse {
  private static final long SEED = 933588178;
  private static final int BLOCK_BYTES = 64 << 10;

  /** The rules that a letter of a pattern stands for, and the words that end them. */
  private final Distributions grammar = Distributions.getDefaultDistributions();

  private final RandomInt random = new RandomInt(SEED, Integer.MAX_VALUE);
  private final StringBuilder text = new StringBuilder();

  private TpchProse() {}

  static void write(OutputStream out, int bytes) throws IOException {
    TpchProse prose = new TpchProse();
    for (int left = bytes; left > 0; ) {
      while (prose.text.length() < BLOCK_BYTES) {
        prose.expand(prose.grammar.getGrammars(), true);
      }
      byte[] block = prose.text.toString().getBytes(StandardCharsets.US_ASCII);
      out.write(block, 0, Math.min(left, block.length));
      left -= block.length;
      prose.text.setLength(0);
    }
  }

  /** N and V are phrases in a sentence's pattern, and single words in a phrase's. */
  private void expand(Distribution patterns, boolean sentence) {
    String pattern = patterns.randomValue(random);
    for (int i = 0; i < pattern.length(); i++) {
      char symbol = pattern.charAt(i);
      if (sentence && (symbol == 'N' || symbol == 'V')) {
        expand(symbol == 'N' ? grammar.getNounPhrase() : grammar.getVerbPhrase(), false);
      } else if (symbol == 'P') {
        text.append(grammar.getPrepositions().randomValue(random)).append(" the ");
        expand(grammar.getNounPhrase(), false);
      } else if (symbol == 'T' || symbol == ',') {
        text.setLength(text.length() - 1);
        text.append(symbol == ',' ? "," : grammar.getTerminators().randomValue(random)).append(' ');
      } else if (symbol != ' ') {
        text.append(words(symbol).randomValue(random)).append(' ');
      }
    }
  }

  private Distribution words(char symbol) {
    return switch (symbol) {
      case 'A' -> grammar.getArticles();
      case 'D' -> grammar.getAdverbs();
      case 'J' -> grammar.getAdjectives();
      case 'N' -> grammar.getNouns();
      case 'V' -> grammar.getVerbs();
      case 'X' -> grammar.getAuxiliaries();
      default -> throw new IllegalArgumentException("Unknown part of speech " + symbol);
    };
  }
}
