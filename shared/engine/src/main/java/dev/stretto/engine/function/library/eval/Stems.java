package dev.stretto.engine.function.library.eval;

import org.tartarus.snowball.SnowballStemmer;
import org.tartarus.snowball.ext.ArmenianStemmer;
import org.tartarus.snowball.ext.BasqueStemmer;
import org.tartarus.snowball.ext.CatalanStemmer;
import org.tartarus.snowball.ext.DanishStemmer;
import org.tartarus.snowball.ext.DutchStemmer;
import org.tartarus.snowball.ext.EnglishStemmer;
import org.tartarus.snowball.ext.FinnishStemmer;
import org.tartarus.snowball.ext.FrenchStemmer;
import org.tartarus.snowball.ext.German2Stemmer;
import org.tartarus.snowball.ext.HungarianStemmer;
import org.tartarus.snowball.ext.IrishStemmer;
import org.tartarus.snowball.ext.ItalianStemmer;
import org.tartarus.snowball.ext.LithuanianStemmer;
import org.tartarus.snowball.ext.NorwegianStemmer;
import org.tartarus.snowball.ext.PortugueseStemmer;
import org.tartarus.snowball.ext.RomanianStemmer;
import org.tartarus.snowball.ext.RussianStemmer;
import org.tartarus.snowball.ext.SpanishStemmer;
import org.tartarus.snowball.ext.SwedishStemmer;
import org.tartarus.snowball.ext.TurkishStemmer;

/** The stems of words, by Snowball's algorithms. */
public final class Stems {
  private Stems() {}

  public static String of(String word, String language) {
    SnowballStemmer stemmer = stemmer(language);
    stemmer.setCurrent(word);
    return stemmer.stem() ? stemmer.getCurrent() : word;
  }

  private static SnowballStemmer stemmer(String language) {
    return switch (language) {
      case "ca" -> new CatalanStemmer();
      case "da" -> new DanishStemmer();
      case "de" -> new German2Stemmer();
      case "en" -> new EnglishStemmer();
      case "es" -> new SpanishStemmer();
      case "eu" -> new BasqueStemmer();
      case "fi" -> new FinnishStemmer();
      case "fr" -> new FrenchStemmer();
      case "hu" -> new HungarianStemmer();
      case "hy" -> new ArmenianStemmer();
      case "ir" -> new IrishStemmer();
      case "it" -> new ItalianStemmer();
      case "lt" -> new LithuanianStemmer();
      case "nl" -> new DutchStemmer();
      case "no" -> new NorwegianStemmer();
      case "pt" -> new PortugueseStemmer();
      case "ro" -> new RomanianStemmer();
      case "ru" -> new RussianStemmer();
      case "sv" -> new SwedishStemmer();
      case "tr" -> new TurkishStemmer();

      default -> throw Arguments.invalid("Unknown stemmer language: " + language);
    };
  }
}
